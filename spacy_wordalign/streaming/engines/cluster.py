"""Align chunks with Ray Data.

The driver spools the chunks to a local file, and the dataset is just their numbers. Each actor
loads the model once and fetches the chunks that it is dealt. So the nodes need no shared disk,
and Ray can hand a lost actor's chunk to another.
"""

import logging
import os
import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..chunks import Chunk, Pairs, lines_of, pairs_of
from ..settings import AlignerSettings
from .local import Result, Worker
from .ray_session import ray_session

# Ray deals a lost chunk again without limit, even if the chunk is what kills the actors.
_ATTEMPTS = 3


class Spool:
    """Chunks in a file, by number."""

    def __init__(self, path: Path, offsets: list[int]) -> None:
        self._path, self._offsets = path, offsets
        self._fetched: Counter[int] = Counter()

    def chunk(self, number: int) -> Chunk:
        with self._path.open("rb") as file:
            file.seek(self._offsets[number])
            return pickle.load(file)

    def pairs(self, number: int) -> Pairs | None:
        """None once the chunk has been lost too often."""
        self._fetched[number] += 1
        return pairs_of(self.chunk(number)) if self._fetched[number] <= _ATTEMPTS else None


class AlignChunk:
    """A Ray Data actor. A user's mistake is returned, not raised, or Ray would retry it."""

    def __init__(self, settings: AlignerSettings, threads: int, spool: Any) -> None:
        self._settings, self._threads, self._spool = settings, threads, spool
        self._worker: Worker | None = None

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        import ray

        pairs: Any = ray.get(self._spool.pairs.remote(int(row["id"])))
        result: Result | InputError | None = None
        try:
            if pairs is not None:
                self._worker = self._worker or Worker(self._settings, self._threads)
                result = self._worker.align(pairs)
        except (ValueError, OSError, ImportError) as error:
            result = InputError(str(error))
        return {"id": row["id"], "result": pickle.dumps(result)}


def align_on_ray(
    chunks: Iterable[Chunk],
    settings: AlignerSettings,
    *,
    address: str | None = None,
    workers: int | None = None,
    threads: int | None = None,
) -> Iterator[tuple[Chunk, Result]]:
    """Yield results in input order. By default there is an actor for each GPU or core."""
    with tempfile.TemporaryDirectory(prefix="wordalign-") as folder:
        path, offsets = Path(folder, "chunks"), []
        with path.open("wb") as file:
            for chunk in chunks:
                offsets.append(file.tell())
                pickle.dump(chunk, file)
        if not offsets:
            return
        spool = Spool(path, offsets)
        # Ray reports a lost worker on standard output, where the links may be going.
        with redirect_stdout(sys.stderr), ray_session(address):
            done = 0
            for row in _results(path, offsets, _with_absolute_paths(settings), workers, threads):
                if row["id"] != done:
                    break
                result = pickle.loads(row["result"])
                if isinstance(result, InputError):
                    raise result
                if result is None:
                    raise ChildProcessError(
                        f"{_ATTEMPTS} Ray actors died on {lines_of(spool.chunk(done))}; if memory "
                        "is short, use fewer --workers or split the longest of those pairs"
                    )
                yield spool.chunk(done), result
                done += 1
            if done != len(offsets):
                raise ChildProcessError(f"Ray did not return chunk {done + 1} of {len(offsets)}")


def _results(
    path: Path,
    offsets: list[int],
    settings: AlignerSettings,
    workers: int | None,
    threads: int | None,
) -> Iterator[dict[str, Any]]:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    resources = ray.cluster_resources()
    cpus, gpus = int(resources.get("CPU", 0)), int(resources.get("GPU", 0))
    wants_gpu = (settings.device or "").startswith("cuda")
    if wants_gpu and not gpus:
        raise InputError(f"--device {settings.device} was asked for, but the cluster has no GPU")
    on_gpu = wants_gpu or (settings.device == "auto" and gpus > 0)
    if on_gpu:  # Ray shows each actor its own GPU and no other
        settings = replace(settings, device="cuda")
    threads = threads or 1
    room = max(1, min(cpus // threads, gpus) if on_gpu else cpus // threads)
    if cpus and threads > max(node["Resources"].get("CPU", 0) for node in ray.nodes()):
        raise InputError(f"no node of the cluster has {threads} cores; lower --threads")
    most = min(workers or room, len(offsets))

    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    options = {"num_cpus": 0, "max_restarts": -1, "max_task_retries": -1}
    spool = ray.remote(Spool).options(scheduling_strategy=here, **options).remote(path, offsets)
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    numbers = [{"id": number} for number in range(len(offsets))]
    dataset = ray.data.from_items(numbers, override_num_blocks=len(numbers))
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    return iter(
        dataset.map(
            AlignChunk,
            fn_constructor_args=(settings, threads, spool),
            # Actors past what fits now are for a cluster that grows.
            compute=ray.data.ActorPoolStrategy(min_size=min(room, most), max_size=most),
            num_cpus=threads,
            num_gpus=int(on_gpu),
        ).iter_rows()
    )


def _with_absolute_paths(settings: AlignerSettings) -> AlignerSettings:
    """Actors do not start in the driver's folder."""
    paths = {"pipeline": settings.pipeline, "preset": settings.preset}
    found: dict[str, Any] = {
        key: os.path.abspath(path)
        for key, path in paths.items()
        if path and os.path.exists(path) and (key == "pipeline" or os.path.isfile(path))
    }
    return replace(settings, **found)
