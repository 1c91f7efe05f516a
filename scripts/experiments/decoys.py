"""Quotation marks and brackets around words, so that a model learns to tell them from its marker.

CzEnAli has few kinds of them. A model that never saw one takes the word inside for a marked word,
and links it to every word opposite.
"""

from random import Random

from spacy_wordalign.formats import Record
from spacy_wordalign.links import WordAlignment

from .scores import gold_of

_SIGNS = "\"\" '' `' “” „“ „” ‘’ «» »« ‹› 「」 『』 《》 〈〉 【】 （） () [] <> -- –– —— ·· //"  # noqa: RUF001


def with_decoys(records: list[Record]) -> list[Record]:
    """In every third pair, the two words of one link get signs around them, which are linked."""
    random = Random(0)
    return [
        x if k % 3 or not gold_of(x).sure else _enclose(x, random) for k, x in enumerate(records)
    ]


def _enclose(record: Record, random: Random) -> Record:
    gold = gold_of(record)
    i, j = random.choice(sorted(gold.sure))

    def enclosed(words: tuple[str, ...], k: int) -> tuple[str, ...]:
        signs = random.choice(_SIGNS.split())
        return (*words[:k], signs[0], words[k], signs[1], *words[k + 1 :])

    def moved(links: frozenset[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(a + (a >= i) + (a > i), b + (b >= j) + (b > j)) for a, b in links]

    links = WordAlignment(
        [*moved(gold.sure), (i, j), (i + 2, j + 2)], possible=moved(gold.possible)
    )
    return Record(enclosed(record.source, i), enclosed(record.target, j), links)
