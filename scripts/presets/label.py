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
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run

from .dev import probabilities
from .examples import Example, load, save
from .pivot import CLITICS, pivot, split_clitics, through_english

# A pair is left out when the teacher links less than this share of its English words. Its labels
# would teach a student to give up on unfamiliar languages.
_COVERAGE = 0.65
_LINES_A_CHUNK = 50


def label(teacher: Aligner, texts: Sequence[Example]) -> list[Example]:
    """The pairs that the teacher can take whole, with its probabilities as their grids."""
    encode = teacher.encoder.tokenizer.encode
    kept = [(x, Pair(encode(x.source), encode(x.target))) for x in texts]
    kept = [(x, pair) for x, pair in kept if pair.shape == x.grid.shape and teacher.fits(pair)]
    grids = probabilities(teacher, [pair for _, pair in kept])
    # What `grid` held is the vote of the links through English, in logits.
    return [x._replace(grid=_shift(grid, x.grid)) for (x, _), grid in zip(kept, grids, strict=True)]


def label_lines(
    teacher: Aligner, lines: Sequence[dict], main: set[str], others: float
) -> list[Example]:
    """Each translation with English, and `others` times as many pairs of two translations."""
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
        for _ in range(round(others * len(pairs))):
            first, second = random.choices(pairs, weights, k=2)
            if first.languages[1][:3] != second.languages[1][:3]:
                vote = 3 * through_english(first, second) - 0.75
                unlabelled.append(pivot(first, second)._replace(grid=vote))
    return [pair for pairs in by_line.values() for pair in pairs] + label(teacher, unlabelled)


def _shift(scores: numpy.ndarray, logits: numpy.ndarray) -> numpy.ndarray:
    odds = scores * numpy.exp(logits)
    return (odds / (odds + 1 - scores)).astype(numpy.float16)


def sample_lines(lines: Sequence[dict], main: set[str], share: float) -> list[dict]:
    """A share of each line's translations, and more of the main languages and the hardest two."""
    random = Random(0)

    def kept(language: str) -> bool:
        weight = 4 if language.startswith(("jpn", "zho-CN")) else 1.5 if language in main else 1
        return language == "eng" or random.random() < share * weight

    return [{language: x for language, x in line.items() if kept(language)} for line in lines]


def _label_chunks(
    chunks: dict[Path, list[dict]], teacher: str, device: str, main: set[str], others: float
) -> None:
    torch.set_float32_matmul_precision("high")
    model = load_preset(teacher, device)
    for file, lines in chunks.items():
        save(file, label_lines(model, lines, main, others))


def main(
    teacher: str,
    corpus: Path,
    name: str,
    share: float = 1.0,
    others: float = 0.6,
    device: str = "auto",
    workers: int = 1,
) -> None:
    """Write CORPUS/NAME.pickle, with the preset TEACHER's labels for a --share of the text.

    A stopped run resumes from the chunks in the folder CORPUS/NAME, which is then removed.
    """
    languages = {pair.languages[1] for pair in load(corpus / "labelled.pickle")["ntrex"]}
    lines = sample_lines(load(corpus / "lines.pickle"), languages, share)
    count = -(-len(lines) // _LINES_A_CHUNK)
    chunks = {corpus / name / f"{k}.pickle": lines[k::count] for k in range(count)}
    waiting = [chunk for chunk in chunks.items() if not chunk[0].exists()]
    work = partial(_label_chunks, teacher=teacher, device=device, main=languages, others=others)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        list(pool.map(work, [dict(waiting[k::workers]) for k in range(workers)]))
    pairs = [pair for file in chunks for pair in load(file)]
    save(corpus / f"{name}.pickle", pairs)
    shutil.rmtree(corpus / name)
    english = sum(pair.languages[0] == "eng" for pair in pairs)
    print(f"{name}: {english:,} pairs with English and {len(pairs) - english:,} without")


if __name__ == "__main__":
    run(main)
