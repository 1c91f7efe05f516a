"""Moving a projected span's edges into its first and last token.

A token may stand for more than the span: "24-Yard" for "24", or "1943." for "1943". The span may
also be part of a source token, as "2" is of "CO2". The spelling decides where it can, then
hyphens and apostrophes. Where neither does, the whole token is kept.
"""

from difflib import SequenceMatcher

import regex

from ...tokenization.text import Offsets, TokenizedText
from .placement import LinkIndex

_JOINER = regex.compile(r"(?<=\w)[\p{Pd}'’/]+(?=\w)|(?<=\d)(?=\p{L}{2}|\p{Han})")
_WORD = regex.compile(r"[\p{L}\p{N}]")
_MARK = regex.compile(r"\p{M}")
_SHORTEST_STEM = 3
_LONGEST_WORD = 100
_ALIKE = 0.5


def narrow(
    source: TokenizedText, target: TokenizedText, index: LinkIndex, offsets: Offsets, run: range
) -> Offsets:
    """The part of the target tokens `run` that stands for the source's characters `offsets`."""
    start, end = offsets
    span = source.run(start, end)
    first, last = target.offsets_of(run)
    outer_start, outer_end = source.offsets_of(span)
    if is_part := outer_start < start or end < outer_end:
        text = source.text[start:end]
        earlier = source.text.count(text, outer_start, start)
        if found := _find(text, target.text[first:last], earlier):
            return first + found[0], first + found[1]
    for j in {run[0], run[-1]}:
        linked = sorted(index.by_target[j])
        inside = " ".join(
            source.text[max(start, source.starts[i]) : min(end, source.ends[i])]
            for i in linked
            if i in span
        )
        # A word that has a better link elsewhere is not spelt in this token.
        others = [i for i in linked if index.by_source[i][j] == max(index.by_source[i].values())]
        before = [source.words[i] for i in others if i < span.start]
        after = [source.words[i] for i in others if i >= span.stop]
        if span[0] in linked and outer_start < start:
            before.append(source.text[outer_start:start])
        if span[-1] in linked and end < outer_end:
            after.insert(0, source.text[end:outer_end])
        a, b = _part(target.words[j], inside, before, after, is_part)
        if j == run[0]:
            first = target.starts[j] + a
        if j == run[-1]:
            last = target.starts[j] + b
    first, last = target.trimmed(first, last)
    return (first, last) if first < last else target.offsets_of(run)


def _part(token: str, inside: str, before: list[str], after: list[str], is_part: bool) -> Offsets:
    """The part of `token` for the words `inside`, if it also stands for those before or after."""
    whole = (0, len(token))
    if not inside or len(token) > _LONGEST_WORD:
        return whole
    if found := _find(inside, token):
        rest = token[: found[0]] + token[found[1] :]
        is_stem = len(inside) >= _SHORTEST_STEM and not inside.isdigit()
        is_stem = is_stem and (found[0] == 0 or found[1] == len(token))
        if not _WORD.search(rest) or ((before or after) and (is_stem or _is_part(token, *found))):
            return found
    start, end = whole
    for other in before + after:
        start, end = _without(other, token, (start, end), inside, anywhere=is_part)
    if (start, end) != whole:
        return start, end
    joiners = list(_JOINER.finditer(token))
    if joiners and any(map(_WORD.search, before)):
        start = joiners.pop(0).end()
    if joiners and any(map(_WORD.search, after)):
        end = joiners[-1].start()
    whole_likeness = _likeness(token, inside)
    is_one_word = whole_likeness > max(_ALIKE, _likeness(token[start:end], inside))
    return whole if is_one_word else (start, end)


def _without(other: str, token: str, offsets: Offsets, inside: str, *, anywhere: bool) -> Offsets:
    """The offsets less `other`, if they begin or end with it and the span's own words do not.

    A word is cut off at a hyphen or the like, or `anywhere` if the source's span cuts a word too.
    """
    start, end = offsets
    part, other, inside = (text.lower() for text in (token[start:end], other, inside))
    if len(part) != end - start or len(other) >= len(part):
        return offsets
    anywhere = anywhere or not _WORD.search(other)
    if part.startswith(other) and not inside.startswith(other):
        joiner = _JOINER.match(token, cut := start + len(other))
        if joiner or (anywhere and not _MARK.match(token, cut)):
            return min(joiner.end() if joiner else cut, end - 1), end
    if part.endswith(other) and not inside.endswith(other):
        cut = end - len(other)
        joiner = next((j for j in _JOINER.finditer(token) if j.end() == cut), None)
        if joiner or (anywhere and not _MARK.match(token, cut)):
            return start, max(joiner.start() if joiner else cut, start + 1)
    return offsets


def _find(text: str, within: str, earlier: int = 0) -> Offsets | None:
    """Where `text` stands after `earlier` other copies, in any case, or else its last copy."""
    if len(text.lower()) == len(text) and len(within.lower()) == len(within):
        text, within = text.lower(), within.lower()
    found, at = [], within.find(text)
    while at >= 0:
        if not _MARK.match(within, at + len(text)):
            found.append((at, at + len(text)))
        at = within.find(text, at + len(text))
    return found[min(earlier, len(found) - 1)] if found else None


def _is_part(token: str, start: int, end: int) -> bool:
    joiners = list(_JOINER.finditer(token))
    starts, ends = [0, *(j.end() for j in joiners)], [*(j.start() for j in joiners), len(token)]
    return start in starts and end in ends


def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one.lower(), other.lower()[:_LONGEST_WORD]).ratio()
