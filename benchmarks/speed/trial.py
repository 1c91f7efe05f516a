"""One measurement of `presets.py`, in a process of its own. It takes JOB.json and RESULT.json."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed.peers import PEERS, Links, Pair

LATENCY_PAIRS = 9
WARM_UP = [(["She", "bought", "a", "red", "car"], ["Elle", "a", "acheté", "une", "voiture"])]


class Preset:
    """A preset as users run it: Docs are made, piped and read within the time."""

    def __init__(self, system: str) -> None:
        import spacy

        preset, _, precision = system.partition(":")
        config = {"preset": preset} | ({"precision": precision} if precision else {})
        self._nlp = spacy.blank("xx")
        aligner: Any = self._nlp.add_pipe("word_aligner", config=config)
        aligner.load()
        self._encoder = aligner.module.encoder
        self._operations = 0
        for module in self._encoder.modules():
            if type(module).__name__ in ("AdaptedLinear", "Linear"):
                module.register_forward_pre_hook(self._count)
            if hasattr(module, "jointly"):
                module.jointly = partial(self._count_jointly, module, module.jointly)

    def align(self, pairs: Sequence[Pair]) -> list[Links]:
        from spacy.tokens import Doc

        from spacy_wordalign import pair

        self._operations = 0
        vocab = self._nlp.vocab
        docs = (pair(Doc(vocab, words=list(a)), Doc(vocab, words=list(b))) for a, b in pairs)
        return [set(doc._.alignment.pairs) for doc in self._nlp.pipe(docs)]

    def operations(self, pairs: Sequence[Pair]) -> int:
        """Counted during the last `align`, since each model makes its own number of passes."""
        return self._operations

    def _count(self, module: Any, inputs: tuple[Any, ...]) -> None:
        self._operations += 2 * inputs[0].numel() * len(module.weight)

    def _count_jointly(self, module: Any, jointly: Any, others: Any, inputs: Any) -> Any:
        for each in (module, *others):
            self._count(each, (inputs,))
        return jointly(others, inputs)


def measure_system(
    name: str, pairs: Sequence[Pair], checkout: str, launched: float
) -> dict[str, Any]:
    system = PEERS[name]() if name in PEERS else Preset(name)
    system.align(WARM_UP)
    startup = time.time() - launched
    if checkout and not Path(sys.modules["spacy_wordalign"].__file__).resolve().is_relative_to(
        checkout
    ):
        raise ImportError(f"{checkout} is not a checkout of spacy-wordalign")

    start = time.perf_counter()
    links = system.align(pairs)
    seconds = time.perf_counter() - start
    operations = system.operations(pairs)

    latencies = []
    by_length = sorted(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
    count = min(LATENCY_PAIRS, len(pairs))
    for k in range(count):
        start = time.perf_counter()
        system.align([by_length[(2 * k + 1) * len(pairs) // (2 * count)]])
        latencies.append(time.perf_counter() - start)

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "links": [sorted(pair_links) for pair_links in links],
        "pairs_per_second": len(pairs) / seconds,
        "gflops": operations / seconds / 1e9,
        "peak_memory_mib": peak / (2**20 if sys.platform == "darwin" else 2**10),
        "startup_seconds": startup,
        "latency_ms": 1000 * statistics.median(latencies),
    }


def measure_machine() -> dict[str, Any]:
    """The best float32 rate on a product the size of BERT's largest."""
    import torch

    left, right, out = torch.randn(2048, 768), torch.randn(768, 3072), torch.empty(2048, 3072)
    times = []
    for _ in range(15):
        start = time.perf_counter()
        torch.mm(left, right, out=out)
        times.append(time.perf_counter() - start)
    return {
        "gflops": 2 * left.numel() * right.shape[1] / min(times) / 1e9,
        "instructions": torch.backends.cpu.get_cpu_capability(),
        "threads": torch.get_num_threads(),
    }


if __name__ == "__main__":
    job_path, result_path = map(Path, sys.argv[1:])
    job = json.loads(job_path.read_text())
    result_path.write_text(json.dumps(measure_system(**job) if job else measure_machine()))
