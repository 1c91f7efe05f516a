"""Let a teacher label parallel text, with English and between other languages."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy
from numpy.typing import NDArray

from spacy_wordalign.formats import write_records
from spacy_wordalign.formats.sink import replacing
from spacy_wordalign.nn.aligner import Aligner
from spacy_wordalign.nn.pairs import Pair
from spacy_wordalign.presets.loading import load_preset
from spacy_wordalign.training.command import run
from spacy_wordalign.training.grids import GridPair

from . import ntrex, texts
from .pivot import CLITICS, pivot, split_clitics, through_english
from .probabilities import probabilities

# A pair is left out when the teacher links less than this share of its English words. Its labels
# would teach a student to give up on unfamiliar languages.
_COVERAGE = 0.65
_WITHOUT_ENGLISH = 0.12  # such pairs for each pair with English
_LINES_A_CHUNK = 200


def label(teacher: Aligner, pairs: Sequence[GridPair]) -> list[GridPair]:
    """The pairs that the teacher can take whole. It adds their grids to its logits."""
    encode = teacher.encoder.tokenizer.encode
    kept = [(x, Pair(encode(x.source), encode(x.target))) for x in pairs]
    kept = [(x, pair) for x, pair in kept if pair.shape == x.grid.shape and teacher.fits(pair)]
    grids = probabilities(teacher, [pair for _, pair in kept])
    return [x._replace(grid=_shift(grid, x.grid)) for (x, _), grid in zip(kept, grids, strict=True)]


def label_lines(teacher: Any, lines: Sequence[texts.Line], marked: float) -> list[GridPair]:
    """The screen labels all, and the whole teacher the share `marked` that is most in doubt."""
    pairs = [
        GridPair.unlinked(line["eng"], words, ("eng", language))
        for line in lines
        for language, words in line.items()
        if language != "eng"
    ]
    pairs = [x for x in label(teacher.screen, pairs) if (x.grid.max(1) > 0.5).mean() >= _COVERAGE]
    pairs.sort(key=lambda x: -(x.grid * (1 - x.grid)).sum() / sum(x.grid.shape))
    count = round(marked * len(pairs))
    pairs[:count] = label(teacher, [x._replace(grid=0 * x.grid) for x in pairs[:count]])
    by_line: dict[tuple[str, ...], list[GridPair]] = {}
    for pair in pairs:
        variants = [pair, split_clitics(pair)] if pair.languages[1] in CLITICS else [pair]
        by_line.setdefault(pair.source, []).extend(variants)
    random, pivoted = Random(0), []
    for first in random.sample(pairs, round(_WITHOUT_ENGLISH * len(pairs))):
        if others := [x for x in by_line[first.source] if x.languages != first.languages]:
            second = random.choice(others)
            vote = 3 * through_english(first, second) - 0.75
            pivoted.append(pivot(first, second)._replace(grid=vote))
    return [pair for pairs in by_line.values() for pair in pairs] + label(teacher.screen, pivoted)


def _shift(scores: NDArray, logits: NDArray) -> NDArray:
    odds = scores * numpy.exp(logits)
    return odds / (odds + 1 - scores)


def main(
    teacher: str,
    output: Path,
    pairs: int,
    interface: bool = False,
    marked: float = 0.0,
    device: str = "auto",
) -> None:
    """Write about PAIRS pairs to OUTPUT, a JSONL file, labelled by a screened BinaryAlign preset.

    The text is NTREX and TICO-19, or with --interface the catalogues. A stopped run resumes.
    """
    if output.exists():
        print(f"{output} is kept. Delete it to label the text again.")
        return
    labelled = {record.target_lang or "" for record in ntrex.labelled("train")}
    lines = texts.sample(texts.interface() if interface else texts.sentences(), pairs, labelled)
    model, count = load_preset(teacher, device), -(-len(lines) // _LINES_A_CHUNK)
    chunks = [output.with_suffix(f".{k + 1}-of-{count}") for k in range(count)]
    output.parent.mkdir(parents=True, exist_ok=True)
    for k, chunk in enumerate(chunks):
        if not chunk.exists():
            found = label_lines(model, lines[k::count], marked)
            write_records(chunk, [pair.to_record() for pair in found], format="jsonl")
    joined = b"".join(chunk.read_bytes() for chunk in chunks)
    with replacing(output) as draft:
        draft.write_bytes(joined)
    for chunk in chunks:
        chunk.unlink()
    print(f"{output}: {len(joined.splitlines()):,} pairs")


if __name__ == "__main__":
    run(main)
