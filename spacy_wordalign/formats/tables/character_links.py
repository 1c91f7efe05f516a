"""Links between runs of characters, such as `3:10-4:9`, which need no tokens in the table."""

from collections.abc import Iterable
from itertools import chain, pairwise, product

from ...links import WordAlignment
from ...tokenization.icu import word_offsets
from ...tokenization.text import Offsets, TokenizedText
from ..record import Record, excerpt
from .columns import CHARACTER_LINK


def render(source: TokenizedText, target: TokenizedText, links: WordAlignment) -> str:
    return " ".join(
        "{}:{}-{}:{}".format(*source.offsets[i], *target.offsets[j]) for i, j, _ in links.triples
    )


def linked_record(source: str, target: str, cell: str) -> Record:
    """Each linked run is a token, and ICU finds the words between them."""
    runs = []
    for item in cell.split():
        if not (link := CHARACTER_LINK.fullmatch(item)):
            raise ValueError(f"{excerpt(item)} is not a link such as 3:10-4:9")
        a, b, c, d = map(int, link.groups())
        runs.append(((a, b), (c, d)))
    left, right = (_cut(text, (x[k] for x in runs)) for k, text in enumerate((source, target)))
    links = chain.from_iterable(product(left.run(*a), right.run(*b)) for a, b in runs)
    return Record(
        tuple(left.words),
        tuple(right.words),
        WordAlignment(links),
        source_text=source,
        target_text=target,
        source_tokenized=True,
        target_tokenized=True,
    )


def _cut(text: str, runs: Iterable[Offsets]) -> TokenizedText:
    offsets = []
    for (_, done), (start, end) in pairwise([(0, 0), *sorted(set(runs))]):
        word = text[start:end]
        if not done <= start < end <= len(text) or word != word.strip():
            raise ValueError(
                f"characters {start}:{end} are linked, but are no word of {excerpt(text)}; if the "
                "text was edited, delete the column of links, so that the pairs are aligned again"
            )
        offsets += [*_words(text, done, start), (start, end)]
    return TokenizedText(text, offsets + _words(text, offsets[-1][1] if offsets else 0, len(text)))


def _words(text: str, start: int, end: int) -> list[Offsets]:
    return [(start + a, start + b) for a, b in word_offsets(text[start:end], "und")]
