"""A pair for each `<tu>`, read as a stream."""

import warnings
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...errors import InputError, InputWarning
from ..record import Record
from ..source import Source
from ..xml_stream import check_text, events
from .languages import LanguageChoice
from .segments import codes_of, text_of
from .units import units, variants


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    """A unit that lacks either language gives an empty pair."""
    choice = LanguageChoice(source_lang, target_lang)
    count = empty = 0
    for count, (unit, default) in enumerate(units(events(source, ["tu"]), source.name), 1):
        place = f"{source.name}, unit {count}"
        extra = {"id": unit.get("tuid")} if unit.get("tuid") else {}
        try:
            segments: dict[str, Element] = {}
            for lang, segment in variants(unit):
                segments.setdefault(lang, segment)
            chosen = choice.choose(list(segments), unit.get("srclang"), default, place)
            if chosen is None:
                empty += 1
                yield Record(place=place, extra=extra)
                continue
            left, right = (text_of(segments[lang]) for lang in chosen)
            check_text(source, left + right)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            yield Record(place=place, error=str(error))
        else:
            yield Record.from_text(
                left,
                right,
                place=place,
                source_lang=chosen[0],
                target_lang=chosen[1],
                extra=extra,
                codes=tuple(codes_of(segments[lang]) for lang in chosen),
            )
    if empty and empty == count:
        raise choice.nothing_in(source.name)
    if empty:
        message = (
            f"{source.name}: {empty} of {count} units lack {choice.wanted}, and are left empty"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
