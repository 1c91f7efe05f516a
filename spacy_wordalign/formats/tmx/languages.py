"""Which of a TMX unit's languages are the source and the target."""

import warnings
from functools import lru_cache

from langcodes import Language

from ...errors import InputError, InputWarning

_SIDES = ("source", "target")
_ASK = "choose two with --source-lang and --target-lang"


class LanguageChoice:
    """The languages that the user asked for, or else those of the first translated unit."""

    def __init__(self, source_lang: str | None, target_lang: str | None) -> None:
        self._asked = (source_lang, target_lang)
        self._first: tuple[str, str] | None = None
        self._first_source: str | None = None
        self._warned: set[str] = set()
        self.seen: dict[str, None] = {}

    @property
    def wanted(self) -> str:
        usual = self._first or ("a source", "a target")
        return " with ".join(asked or lang for asked, lang in zip(self._asked, usual, strict=True))

    def source(
        self, found: list[str], own: str | None, header: str | None, place: str
    ) -> str | None:
        """The source among a unit's languages, or None if it makes no pair that was asked for.

        `own` is the unit's own `srclang`.
        """
        self.seen.update(dict.fromkeys(found[: max(0, 50 - len(self.seen))]))
        if len(found) < 2:
            return None
        source_lang, target_lang = self._asked
        if source_lang:
            # An exact target is set aside, since `en` would also fit a target in `en-GB`.
            rest = [lang for lang in found if not (target_lang and _same(lang, target_lang))]
            return _find(rest, source_lang, place)
        target = _find(found, target_lang, place)
        if target_lang and not target:
            return None
        rest = [lang for lang in found if lang != target]
        named = (own, header, self._first_source)
        source = next(filter(None, (_nearest(rest, lang) for lang in named)), rest[0])
        self._first_source = self._first_source or source
        return source

    def choose(
        self, found: list[str], own: str | None, header: str | None, place: str
    ) -> tuple[str, str] | None:
        """The source and one target, or None if the unit lacks either."""
        if (source := self.source(found, own, header, place)) is None:
            return None
        rest = [lang for lang in found if lang != source]
        target = _find(rest, self._asked[1], place)
        if self._asked[1] and not target:
            return None
        if target is None:
            target = rest[0] if len(rest) == 1 else _find(rest, self._usual(source), place)
            if target is None:
                raise InputError(f"{place} has {', '.join(found)}; {_ASK}")
        self._compare(source, target, place)
        return source, target

    def nothing_in(self, name: str) -> InputError:
        """The error for a file in which no unit made a pair."""
        found = ", ".join(self.seen) or "no text"
        return InputError(f"{name} has {found}, and no unit has {self.wanted}")

    def _usual(self, source: str) -> str | None:
        """The target that went with `source` before."""
        return self._first and self._first[not _fits(source, self._first[1])]

    def _compare(self, source: str, target: str, place: str) -> None:
        first = self._first = self._first or (source, target)
        if _same(source, first[1]) and _same(target, first[0]) and not _same(source, target):
            self._warn("srclang", f"{place} has {source} as its source, unlike earlier units", _ASK)
            return
        for side, lang, usual, asked in zip(
            _SIDES, (source, target), first, self._asked, strict=True
        ):
            if _same(lang, usual):
                continue
            cause = f"has {lang} as its {side}, where earlier units have {usual}"
            is_variant = _fits(lang, usual) or (side == "source" and _nearest([lang], usual))
            if not asked and not is_variant:
                raise ValueError(f"it {cause}; {_ASK}")
            self._warn(side, f"{place} {cause}", f"to keep them apart, name one with --{side}-lang")

    def _warn(self, topic: str, cause: str, advice: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            warnings.warn(f"{cause}; {advice}", InputWarning, stacklevel=2)


def _find(found: list[str], wanted: str | None, place: str) -> str | None:
    """`pt-BR` finds `pt-br`, and failing that `pt`, but never `pt-PT`."""
    if wanted is None:
        return None
    matches = [lang for lang in found if _same(lang, wanted)][:1]
    matches = matches or [lang for lang in found if _fits(lang, wanted)]
    if len(matches) > 1:
        raise InputError(f"{place} has {' and '.join(matches)}, which both fit {wanted}; {_ASK}")
    return matches[0] if matches else None


def _nearest(found: list[str], named: str | None) -> str | None:
    """Tools often put `en-US` in `srclang` and `en` or `en-GB` on the units."""
    close = [lang for lang in found if named and _parts(lang)[0] == _parts(named)[0]]
    return min(close, key=lambda lang: not _same(lang, named or ""), default=None)


def _same(first: str, second: str) -> bool:
    return first == second or _parts(first) == _parts(second)


@lru_cache(maxsize=1024)
def _fits(first: str, second: str) -> bool:
    """Whether the two could be one variety: neither says what the other denies."""
    one, other = _parts(first), _parts(second)
    if one[0] != other[0] or any(a and b and a != b for a, b in zip(one, other, strict=True)):
        return False
    if any(one[1:]) and any(other[1:]) and (one[1] or other[1]):  # zh-TW implies zh-Hant
        return Language.get(first).maximize().script == Language.get(second).maximize().script
    return True


@lru_cache(maxsize=1024)
def _parts(tag: str) -> tuple[str | None, ...]:
    try:
        parsed = Language.get(tag)
    except ValueError:
        return tag.lower(), None, None, None
    variety = "-".join([*(parsed.variants or ()), parsed.private or ""]).strip("-")
    return parsed.language, parsed.script, parsed.territory, variety or None
