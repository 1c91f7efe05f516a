"""Translation Memory eXchange: a pair for each `<tu>`, read as a stream."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ..errors import InputError
from .record import BLANKS, Record
from .source import Source

_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut"}


def read(source: Source, source_lang: str | None, target_lang: str | None) -> Iterator[Record]:
    """Without languages, the source is the header's `srclang` and the target the other one."""
    declared = re.match(r"""\s*<\?xml[^>]*encoding=["']([\w.-]+)""", source.head_text)
    if declared and source.encoding == "utf-8" and not declared[1].lower().startswith("utf"):
        source.encoding = declared[1]
    parents: list[Element] = []
    header_lang, count = None, 0
    try:
        for event, element in iterparse(source.text(), events=("start", "end")):
            if event == "start":
                if not parents and _tag(element) != "tmx":
                    raise InputError(f"{source.name} is XML, but not TMX: <{_tag(element)}>")
                parents.append(element)
                continue
            parents.pop()
            if _tag(element) == "header":
                header_lang = element.get("srclang")
            elif _tag(element) == "tu":
                count += 1
                place = f"{source.name}, unit {count}"
                texts = _segments(element)
                parents[-1].remove(element)
                if len(texts) > 1 and not (source_lang and target_lang):
                    source_lang, target_lang = _languages(
                        list(texts), source_lang, target_lang, header_lang, place
                    )
                yield _record(texts, source_lang, target_lang, element.get("tuid"), place)
    except DefusedXmlException:
        raise InputError(f"{source.name} declares XML entities, which are not read") from None
    except UnicodeError:
        raise InputError(f"{source.name} is not {source.encoding} text; try --encoding") from None
    except (ParseError, LookupError, RecursionError) as error:
        raise InputError(f"{source.name} is not well-formed XML: {error}") from None


def _languages(
    found: list[str], source: str | None, target: str | None, header: str | None, place: str
) -> tuple[str, str]:
    if source is None:
        others = [lang for lang in found if lang != _find(found, target)]
        source = _find(others, header) or others[0]
    if target is None:
        others = [lang for lang in found if lang != _find(found, source)]
        if len(others) > 1:
            raise InputError(
                f"{place} has {', '.join(found)}; choose two with --source-lang and --target-lang"
            )
        target = others[0]
    return source, target


def _record(
    texts: dict[str, str], source: str | None, target: str | None, tuid: str | None, place: str
) -> Record:
    left = _find(list(texts), source)
    right = _find([lang for lang in texts if lang != left], target)
    if left is None or right is None:
        wanted = f"{source or 'a source'} and {target or 'a target'}"
        return Record(place=place, error=f"it has {', '.join(texts) or 'no text'}, not {wanted}")
    return Record.from_text(
        texts[left],
        texts[right],
        place=place,
        source_lang=left,
        target_lang=right,
        extra={"id": tuid} if tuid else {},
    )


def _find(found: list[str], wanted: str | None) -> str | None:
    """`en-GB` finds `en-gb`, and failing that `en` or `en-US`."""
    code = (wanted or "").lower().replace("_", "-")
    close = [lang for lang in found if re.split("[-_]", lang.lower())[0] == code.split("-")[0]]
    return min(close, key=lambda lang: lang.lower().replace("_", "-") != code, default=None)


def _segments(unit: Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for variant in unit:
        lang = variant.get(_LANG) or variant.get("lang")
        for segment in variant:
            if lang and _tag(segment) == "seg":
                texts.setdefault(lang, _text(segment).strip(BLANKS))
    return texts


def _text(element: Element) -> str:
    inner = (("" if _tag(e) in _NATIVE_CODE else _text(e)) + (e.tail or "") for e in element)
    return (element.text or "") + "".join(inner)


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
