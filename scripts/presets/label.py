"""Let a teacher label the multi-parallel text, with English and between other languages."""

import shutil
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy
import torch

from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.devices import find_device
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets import load_weights, read_blueprint
from spacy_wordalign.training.command import run

from .dev import probabilities
from .examples import Example, load, save
from .pivot import CLITICS, pivot, split_clitics, through_english
from .recipes import build

# A pair is left out when the teacher links less than this share of its English words. Its labels
# would teach a student to give up on unfamiliar languages.
_COVERAGE = 0.65
_OTHER_PAIRS_A_TRANSLATION = 0.6
_LINES_A_CHUNK = 40


def label(teacher: Aligner, texts: Sequence[Example]) -> list[Example]:
    """The pairs that the teacher can take whole, with its probabilities as their grids."""
    encode = teacher.encoder.tokenizer.encode
    kept = [(x, Pair(encode(x.source), encode(x.target))) for x in texts]
    kept = [(x, pair) for x, pair in kept if pair.shape == x.grid.shape and teacher.fits(pair)]
    grids = probabilities(teacher, [pair for _, pair in kept])
    # What `grid` held is the vote of the links through English, in logits.
    return [x._replace(grid=_shift(grid, x.grid)) for (x, _), grid in zip(kept, grids, strict=True)]


def label_lines(teacher: Aligner, lines: Sequence[dict], main: set[str]) -> list[Example]:
    """Each translation with English, and then random pairs of translations."""
    texts = [
        Example(line["eng"], words, numpy.zeros((len(line["eng"]), len(words))), ("eng", language))
        for line in lines
        for language, words in line.items()
        if language != "eng"
    ]
    by_line: dict[tuple[str, ...], list[Example]] = {}
    for pair in label(teacher, texts):
        if (pair.grid.max(1) > 0.5).mean() >= _COVERAGE:
            variants = [pair, split_clitics(pair)] if pair.languages[1] in CLITICS else [pair]
            by_line.setdefault(pair.source, []).extend(variants)
    random, unlabelled = Random(0), []
    for pairs in by_line.values():
        weights = [3 if pair.languages[1].split("+")[0] in main else 1 for pair in pairs]
        for _ in range(round(_OTHER_PAIRS_A_TRANSLATION * len(pairs))):
            first, second = random.choices(pairs, weights, k=2)
            if first.languages[1][:3] != second.languages[1][:3]:
                vote = 3 * through_english(first, second) - 0.75
                unlabelled.append(pivot(first, second)._replace(grid=vote))
    others = label(teacher, unlabelled)
    return [pair for pairs in by_line.values() for pair in pairs] + others


def _shift(scores: numpy.ndarray, logits: numpy.ndarray) -> numpy.ndarray:
    odds = scores * numpy.exp(logits)
    return (odds / (odds + 1 - scores)).astype(numpy.float16)


def _label_share(
    chunks: Sequence[int], teacher: Path, corpus: Path, folder: Path, device: str
) -> None:
    model = build(read_blueprint(teacher), device=device)
    load_weights(model, teacher)
    torch.set_float32_matmul_precision("high")
    lines = load(corpus / "lines.pickle")
    Random(0).shuffle(lines)
    main = {pair.languages[1] for pair in load(corpus / "labelled.pickle")["ntrex"]}
    for start in chunks:
        chunk = lines[start : start + _LINES_A_CHUNK]
        save(folder / f"{start}.pickle", label_lines(model, chunk, main))


def main(
    teacher: Path,
    corpus: Path,
    name: str,
    share: float = 1.0,
    device: str = "auto",
    workers: int = 1,
) -> None:
    """Write CORPUS/NAME.pickle from the preset file TEACHER and a --share of the lines.

    A stopped run resumes from the chunks in the folder CORPUS/NAME, which is then removed.
    """
    folder = corpus / name
    chunks = range(0, int(share * len(load(corpus / "lines.pickle"))), _LINES_A_CHUNK)
    waiting = [start for start in chunks if not (folder / f"{start}.pickle").exists()]
    work = partial(
        _label_share, teacher=teacher, corpus=corpus, folder=folder, device=str(find_device(device))
    )
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        list(pool.map(work, [waiting[k::workers] for k in range(workers)]))
    pairs = [pair for start in chunks for pair in load(folder / f"{start}.pickle")]
    save(corpus / f"{name}.pickle", pairs)
    shutil.rmtree(folder)
    english = sum(pair.languages[0] == "eng" for pair in pairs)
    print(f"{name}: {english:,} pairs with English and {len(pairs) - english:,} without")


if __name__ == "__main__":
    run(main)
