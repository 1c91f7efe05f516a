"""Which columns of a table hold the source, the target and the links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from .pharaoh import looks_like_links
from .record import excerpt

_ENDING = r"(?: ?(?:text|sentence|sent|segment|tokens|words|language|lang|[a-z]{2}))?"
_ROLES = {
    "source": re.compile(rf"(?:source|src|original){_ENDING}|(?:sentence|text) ?[1a]"),
    "target": re.compile(rf"(?:target|tgt|trg|translation){_ENDING}|(?:sentence|text) ?[2b]"),
    "links": re.compile(r"(?:word |gold |sure )?(?:links?|alignments?)|gold|sure|pharaoh"),
    "possible": re.compile(r"possible(?: links| alignments?)?"),
}
_LANGUAGE = re.compile(
    r"(?:ar|bg|bn|ca|cs|da|de|el|en|es|et|eu|fa|fi|fr|ga|he|hi|hr|hu|id|is|it|ja|ko|lt|lv|nb|nl"
    r"|no|pl|pt|ro|ru|sk|sl|sr|sv|sw|ta|th|tr|uk|ur|vi|zh)(?: [a-z]{2})?"
    r"|eng|fra|deu|spa|ita|por|rus|zho|jpn|arabic|bulgarian|chinese|czech|danish|dutch|english"
    r"|finnish|french|german|greek|hebrew|hindi|hungarian|italian|japanese|korean|norwegian|polish"
    r"|portuguese|romanian|russian|spanish|swedish|thai|turkish|ukrainian|vietnamese"
)


@dataclass(frozen=True)
class Layout:
    """Column indices. `width` is how many columns a row may fill."""

    source: int
    target: int
    links: int | None = None
    possible: int | None = None
    width: int = 2
    names: tuple[str, ...] = ()


MULTIMWA = Layout(1, 3, 7, 8, width=11)


def header_layout(cells: Sequence[str], columns: Sequence[str] = ()) -> Layout | None:
    """The layout that `cells` describe, or None if they are not a header."""
    names = [_plain(cell) for cell in cells]
    found = {}
    for role, pattern in _ROLES.items():
        matches = [k for k, name in enumerate(names) if pattern.fullmatch(name)]
        if matches:  # "source" and "source text" win over "source lang" and "source id"
            found[role] = min(matches, key=lambda k: bool(re.search("lang|id$", names[k])))
    languages = [k for k, name in enumerate(names) if _LANGUAGE.fullmatch(name)]
    if len(languages) > 2:
        languages = [k for k in languages if names[k] != "id"]
    known = "source" in found and "target" in found
    if not known and len({names[k] for k in languages}) >= 2:
        if len(languages) > 2 and not columns:
            raise ValueError("the header names more than two languages; choose with --columns")
        found.update(source=languages[0], target=languages[1])
        known = True
    if columns:
        if not all(column.isdecimal() or _plain(column) in names for column in columns):
            return None
        known = known or not all(column.isdecimal() for column in columns)
        chosen = [int(c) - 1 if c.isdecimal() else names.index(_plain(c)) for c in columns]
        found.update(zip(_ROLES, chosen, strict=False))
    if not known and len(found) > 1 and not columns:
        missing = " or ".join(side for side in ("source", "target") if side not in found)
        raise ValueError(f"the header has no {missing} column; choose with --columns")
    if not known:
        return None
    if max(found.values()) >= len(cells):
        raise ValueError(f"--columns names a column past the header's {len(cells)}")
    return Layout(**found, width=len(cells), names=tuple(cell.strip() for cell in cells))


def could_be_header(cells: Sequence[str]) -> bool:
    try:
        return header_layout(cells) is not None
    except ValueError:
        return True


def data_layout(rows: Sequence[Sequence[str]], columns: Sequence[str] = ()) -> Layout:
    """Guess the layout of a table with no header from its first rows."""
    rows = [row for row in rows if len(row) > 1]
    if columns:
        if not all(column.isdecimal() for column in columns):
            raise ValueError(f"no header row names the columns {', '.join(columns)}")
        indices = dict(zip(_ROLES, (int(column) - 1 for column in columns), strict=False))
        return Layout(**indices, width=max(map(len, rows), default=2), names=())
    if any(len(row) >= 8 and row[2].strip() == row[4].strip() == "N/A" for row in rows):
        return MULTIMWA
    thirds = [row[2] for row in rows if len(row) > 2 and row[2].strip()]
    if thirds and 2 * sum(map(looks_like_links, thirds)) >= len(thirds):
        return Layout(0, 1, 2, width=max(3, mode(map(len, rows))))
    if 2 * sum(" " in row[1].strip() and looks_like_links(row[1]) for row in rows) > len(rows):
        raise ValueError("the second column holds links, so the source or the target is missing")
    if 2 * len(thirds) > len(rows):
        raise ValueError(
            f"there are more than two columns and the third, {excerpt(thirds[0])}, does not hold "
            "links; say which are the source and the target, as in --columns 2,3"
        )
    return Layout(0, 1)


def _plain(name: str) -> str:
    return " ".join(re.sub(r"[\W_]+", " ", name.lower()).split())
