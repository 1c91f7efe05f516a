"""Let presets label parallel text, with English and between other languages."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy
from numpy.typing import NDArray

from spacy_wordalign.formats import write_records
from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.binaryalign.screened import sigmoid
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets.files import SCREEN_OF_0_2
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run
from spacy_wordalign.training.grids import GridPair

from . import ntrex, texts
from .pivot import CLITICS, pivot, split_clitics, through_english
from .probabilities import probabilities

# A model has no vote on a pair if it links less than this share of the English words. Its labels
# would teach a student to give up on unfamiliar languages.
_COVERAGE = 0.65
# The weights of the models that vote beside the teacher. They err differently, and the first saw
# no negative examples, so it keeps the links of a free translation.
_VOTERS = {str(SCREEN_OF_0_2): 0.3, "fast": 0.2, "instant": 0.15}
_SCREEN_WEIGHT, _TEACHER_WEIGHT = 0.35, 0.8
_WITHOUT_ENGLISH = 0.12  # such pairs for each pair with English
_LINES_A_CHUNK = 200

Voter = tuple[Aligner, float]


def logits(model: Aligner, pairs: Sequence[GridPair]) -> dict[int, NDArray]:
    """By index, for the pairs that the model can take whole."""
    encode = model.encoder.tokenizer.encode
    encoded = {k: Pair(encode(x.source), encode(x.target)) for k, x in enumerate(pairs)}
    whole = {k: x for k, x in encoded.items() if x.shape == pairs[k].grid.shape and model.fits(x)}
    grids = (grid.clip(1e-5, 1 - 1e-5) for grid in probabilities(model, list(whole.values())))
    return {k: numpy.log(grid / (1 - grid)) for k, grid in zip(whole, grids, strict=True)}


def vote(voters: Sequence[Voter], pairs: Sequence[GridPair]) -> list[GridPair]:
    """The pairs on which a model votes, labelled by the weighted mean of the voters' logits."""
    votes = defaultdict(list)
    for model, weight in voters:
        for k, grid in logits(model, pairs).items():
            if (grid.max(1) > 0).mean() >= _COVERAGE:
                votes[k].append((grid, weight))
    labelled = []
    for k, cast in votes.items():
        grids, weights = zip(*cast, strict=True)
        labelled.append(pairs[k]._replace(grid=sigmoid(numpy.average(grids, 0, weights))))
    return labelled


def label_lines(
    teacher: Any, voters: Sequence[Voter], lines: Sequence[texts.Line], marked: float
) -> list[GridPair]:
    """The screen votes on all, and the whole teacher on the most doubtful share, `marked`."""
    pairs = [
        GridPair.unlinked(line["eng"], words, ("eng", language))
        for line in lines
        for language, words in line.items()
        if language != "eng"
    ]
    pairs = vote([(teacher.screen, _SCREEN_WEIGHT), *voters], pairs)
    pairs.sort(key=lambda x: -(x.grid * (1 - x.grid)).sum() / sum(x.grid.shape))
    count = round(marked * len(pairs))
    pairs[:count] = vote([(teacher, _TEACHER_WEIGHT), *voters], pairs[:count])
    by_line: dict[tuple[str, ...], list[GridPair]] = {}
    for pair in pairs:
        variants = [pair, split_clitics(pair)] if pair.languages[1] in CLITICS else [pair]
        by_line.setdefault(pair.source, []).extend(variants)
    random, pivoted = Random(0), []
    for first in random.sample(pairs, round(_WITHOUT_ENGLISH * len(pairs))):
        if others := [x for x in by_line[first.source] if x.languages != first.languages]:
            second = random.choice(others)
            prior = 3 * through_english(first, second) - 0.75
            pivoted.append(pivot(first, second)._replace(grid=prior))
    return [pair for pairs in by_line.values() for pair in pairs] + [
        pivoted[k]._replace(grid=sigmoid(pivoted[k].grid + grid))
        for k, grid in logits(teacher.screen, pivoted).items()
    ]


def main(
    teacher: str,
    output: Path,
    pairs: int,
    interface: bool = False,
    marked: float = 0.0,
    device: str = "auto",
) -> None:
    """Write about PAIRS pairs to OUTPUT, a JSONL file, labelled by a vote of presets.

    TEACHER is a screened BinaryAlign. The text is NTREX and TICO-19, or with --interface the
    catalogues. A stopped run resumes.
    """
    if output.exists():
        print(f"{output} is kept. Delete it to label the text again.")
        return
    labelled = {record.target_lang or "" for record in ntrex.labelled("train")}
    lines = texts.sample(texts.interface() if interface else texts.sentences(), pairs, labelled)
    model, count = load_preset(teacher, device), -(-len(lines) // _LINES_A_CHUNK)
    voters = [(load_preset(name, device), weight) for name, weight in _VOTERS.items()]
    chunks = [output.with_suffix(f".{k + 1}-of-{count}") for k in range(count)]
    output.parent.mkdir(parents=True, exist_ok=True)
    for k, chunk in enumerate(chunks):
        if not chunk.exists():
            found = label_lines(model, voters, lines[k::count], marked)
            write_records(chunk, [pair.to_record() for pair in found], format="jsonl")
    joined = b"".join(chunk.read_bytes() for chunk in chunks)
    with replacing(output) as draft:
        draft.write_bytes(joined)
    for chunk in chunks:
        chunk.unlink()
    print(f"{output}: {len(joined.splitlines()):,} pairs")


if __name__ == "__main__":
    run(main)
