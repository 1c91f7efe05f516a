"""Peak memory of `wordalign align` on 10,000 and on 100,000 pairs of words that never repeat.

Without --preset it builds a tiny encoder, so that the time
goes to everything that could leak and not to the model. It fails if memory grows by more than 10%.
"""

import argparse
import multiprocessing
import os
import string
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

WORDS_A_SIDE = 4
ALLOWED_GROWTH = 0.10
MODES = {"tokenised": [], "raw text": ["--source-lang", "en", "--target-lang", "de"]}


def build_pipeline(folder: Path) -> None:
    import spacy
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, logging

    logging.disable_progress_bar()
    specials = {f"{role}_token": f"[{role.upper()}]" for role in ("pad", "unk", "cls", "sep")}
    letters = string.ascii_lowercase
    pieces = [*specials.values(), *letters, *(f"##{letter}" for letter in letters)]
    backend = Tokenizer(models.WordPiece({p: k for k, p in enumerate(pieces)}, unk_token="[UNK]"))
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=backend, **specials).save_pretrained(folder / "bert")
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=16,
    )
    BertModel(config).save_pretrained(folder / "bert")
    encoder = {"@architectures": "spacy-wordalign.Encoder.v1", "name": str(folder / "bert")}
    model = {"@architectures": "spacy-wordalign.OnePass.v1", "channels": 8, "blocks": 1}
    nlp = spacy.blank("en")
    nlp.add_pipe("word_aligner", config={"model": model | {"encoder": encoder}})
    nlp.to_disk(folder / "pipeline")


def write_pairs(path: Path, count: int) -> None:
    def word(number: int) -> str:
        return "".join(string.ascii_lowercase[number // 26**place % 26] for place in range(6))

    with path.open("w") as file:
        for pair in range(count):
            words = [word(2 * WORDS_A_SIDE * pair + k) for k in range(2 * WORDS_A_SIDE)]
            print(*words[:WORDS_A_SIDE], "|||", *words[WORDS_A_SIDE:], file=file)


def peak_megabytes(folder: Path, count: int, options: list[str], without_mapped: bool) -> float:
    pairs, output = folder / "pairs.txt", folder / "links.jsonl"
    write_pairs(pairs, count)
    command = [sys.executable, "-m", "spacy_wordalign.cli", "align", pairs, "-q", "-o", output]
    command += ["--workers", "1"]
    process = subprocess.Popen([*command, *options])
    watch, heap = psutil.Process(process.pid), 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if without_mapped:
            with suppress(psutil.Error):
                memory = watch.memory_info()
                heap = max(heap, memory.rss - memory.shared)
        time.sleep(0.02)
    _, status, usage = ended
    if status:
        sys.exit("the run failed")
    with output.open("rb") as lines:
        if sum(1 for _ in lines) != count:
            sys.exit("the output has the wrong number of lines")
    if without_mapped:
        return heap / 2**20
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10_000)
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--preset")
    parser.add_argument(
        "--without-mapped", action="store_true", help="on Linux, leave out pages mapped from files"
    )
    parser.add_argument("--inputs", nargs="+", choices=MODES, default=MODES)
    args = parser.parse_args()
    growths = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        aligner = ["--preset", args.preset]
        if not args.preset:
            aligner = ["--model", str(folder / "pipeline"), "--threshold", "0"]
            # Built elsewhere, because a child's peak starts from its parent's.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(build_pipeline, (folder,))
        print(f"| Input | {args.small:,} pairs | {args.large:,} pairs | Growth |")
        print("| --- | --- | --- | --- |")
        for mode in args.inputs:
            options = aligner + MODES[mode]
            small, large = (
                peak_megabytes(folder, n, options, args.without_mapped)
                for n in (args.small, args.large)
            )
            growths.append(large / small - 1)
            print(f"| {mode} | {small:.0f} MB | {large:.0f} MB | {growths[-1]:.1%} |", flush=True)
    if max(growths) > ALLOWED_GROWTH:
        sys.exit(f"memory grew by more than {ALLOWED_GROWTH:.0%}")


if __name__ == "__main__":
    main()
