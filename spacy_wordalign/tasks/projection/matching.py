"""Finding each labelled text's translation, and noticing when the two do not belong together."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from ...errors import InputError, InputWarning
from ...formats.labelled.text import LabelledText
from ...links import WordAlignment

Pair = tuple[LabelledText, LabelledText]

_LOOK_AHEAD = 200
_UNRELATED = 0.5
# A stretch is out of step if its unrelated pairs outnumber the others by this many.
_STRETCH, _STRETCH_AT_THE_END = 4, 2
_BY_POSITION = "to match the rows in their order, pass --ignore-ids"


def with_translations(
    corpus: Iterable[LabelledText],
    translations: Iterable[LabelledText] | None,
    names: Sequence[str],
    *,
    ignore_ids: bool = False,
) -> Iterator[Pair]:
    """Each text and its translation, which is the text's own if `translations` is None."""
    if translations is None:
        yield from map(_with_its_own, corpus)
        return
    corpus, translations = iter(corpus), iter(translations)
    ours, theirs = (list(islice(texts, _LOOK_AHEAD)) for texts in (corpus, translations))
    have_ids = all(any(text.id is not None for text in texts) for texts in (ours, theirs))
    _ask_for_the_field(ours, theirs)
    match = _by_id if have_ids and not ignore_ids else _by_position
    for source, target in match(chain(ours, corpus), chain(theirs, translations), names):
        yield replace(source, links=None), target


class PairWatch:
    """Counts the pairs that are copies, and those that a model finds unrelated."""

    def __init__(self) -> None:
        self._pairs = self._copies = self._unrelated = self._excess = 0
        self._first_copy = self._stretch = self._out_of_step = ""

    def see(self, source: LabelledText, target: LabelledText, links: WordAlignment) -> None:
        self._pairs += 1
        if _letters(source) == _letters(target) != "":
            self._copies += 1
            self._first_copy = self._first_copy or target.place
        if links.word_scores is None:  # links from a file say little of whether a pair is one
            return
        is_unrelated = (links.source_coverage + links.target_coverage) / 2 < _UNRELATED
        if not self._excess:
            self._stretch = " and ".join(dict.fromkeys([source.place, target.place]))
        self._unrelated += is_unrelated
        self._excess = max(0, self._excess + (1 if is_unrelated else -1))
        if self._excess >= _STRETCH:
            self._out_of_step = self._out_of_step or self._stretch

    def report(self) -> None:
        if self._copies:
            message = (
                f"{self._copies} of {self._pairs} translations are a copy of their source; "
                f"the first is {self._first_copy}"
            )
            warnings.warn(message, InputWarning, stacklevel=2)
        if place := self._out_of_step or self._stretch * (self._excess >= _STRETCH_AT_THE_END):
            message = (
                f"the files look out of step from {place}: {self._unrelated} of {self._pairs} "
                "pairs score as unrelated, so their labels are probably wrong. If the lines do "
                "match, the model barely knows the language; see `wordalign adapt`"
            )
            warnings.warn(message, InputWarning, stacklevel=2)


def _letters(text: LabelledText) -> str:
    return "".join(text.text.split())


def _nothing(source: LabelledText) -> LabelledText:
    """The translation of a row that is left out, and so needs none."""
    return LabelledText("", source.place, "text")


def _with_its_own(text: LabelledText) -> Pair:
    if text.translation is None and not text.left_out:
        raise InputError(
            f"{text.place} has no translation: name a file of them with --target, or their field "
            "with --columns text,FIELD"
        )
    return text, text.translation or _nothing(text)


def _ask_for_the_field(ours: list[LabelledText], theirs: list[LabelledText]) -> None:
    """Raise if the translations' `text` is the source's, and another field may be what is meant."""
    sources, kept = set(map(_letters, ours)), sum(not text.left_out for text in ours)
    copies = [text for text in theirs if text.other_texts and _letters(text) in sources]
    if 2 * len(copies) > kept:
        place, others = copies[0].place, copies[0].other_texts
        raise InputError(
            f'{place}: "text" is a copy of the source. Name the field that holds the translation '
            f"({', '.join(others)}), as in --columns text,{others[0]}"
        )


def _by_position(
    corpus: Iterator[LabelledText], translations: Iterator[LabelledText], names: Sequence[str]
) -> Iterator[Pair]:
    both = zip_longest(corpus, translations)
    advice = ""
    for count, (source, target) in enumerate(both):
        if source is not None and source.left_out:
            advice = f"; a row that is {source.left_out} needs a line too, which may be empty"
        if source is not None and target is not None:
            yield source, target
        elif source is not None or target.text.strip():  # blank lines at the end shift nothing
            longer = count + 1 + sum(1 for _ in both)
            n, m = (count, longer) if source is None else (longer, count)
            unit = "paragraphs" if (source or target).format == "squad" else "sentences"
            raise InputError(
                f"the files have different lengths: {names[0]} has {n} {unit} "
                f"and {names[1]} has {m}{advice}"
            )


def _by_id(
    corpus: Iterator[LabelledText], translations: Iterator[LabelledText], names: Sequence[str]
) -> Iterator[Pair]:
    """In the corpus's order. Of the translations, only those that come too early are held."""
    waiting: dict[str | None, LabelledText] = {}
    unneeded = set()
    translations = (text for text in _with_distinct_ids(translations) if not text.left_out)
    for source in _with_distinct_ids(corpus):
        if source.left_out:
            unneeded.add(source.id)
            yield source, _nothing(source)
            continue
        while source.id not in waiting:
            if (target := next(translations, None)) is None:
                raise InputError(
                    f"{source.place}: {names[1]} has no translation with the id {source.id!r}; "
                    + _BY_POSITION
                )
            waiting[target.id] = target
        yield source, waiting.pop(source.id)
    for target in chain(waiting.values(), translations):
        if target.id not in unneeded:
            raise InputError(f"{target.place}: {names[0]} has no row with the id {target.id!r}")


def _with_distinct_ids(texts: Iterable[LabelledText]) -> Iterator[LabelledText]:
    seen = set()
    for text in texts:
        if not text.left_out:
            if text.id is None:
                raise InputError(f"{text.place} has no id, though others have; {_BY_POSITION}")
            if text.id in seen:
                raise InputError(f"{text.place}: the id {text.id!r} is repeated; {_BY_POSITION}")
            seen.add(text.id)
        yield text
