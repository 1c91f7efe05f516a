"""Which columns of a table hold the source, the target and the links."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any

from ..lines.pharaoh import looks_like_links
from ..record import excerpt
from . import column_names as known
from .column_names import plain

Rows = Sequence[Sequence[str]]

CHARACTER_LINK = re.compile(r"(\d+):(\d+)-(\d+):(\d+)")

_ROLES = ("source", "target", "links", "possible")
_LONGEST_NAME = 200
# Indonesian and Norwegian, or what people call a column of numbers.
_ALSO_NUMBERS = ("id", "no")
_IDENTIFIER = re.compile(r"[\w.:/#-]*?[0-9]+|https?://\S+")


@dataclass(frozen=True)
class Layout:
    """Column indices. `width` is how many columns a row may fill.

    `by_character` means that the links join runs of characters, as `sentences` writes them.
    """

    source: int
    target: int
    links: int | None = None
    possible: int | None = None
    width: int = 2
    names: tuple[str, ...] = ()
    by_character: bool = False


MULTIMWA = Layout(1, 3, 7, 8, width=11)


def could_be_header(cells: Sequence[str]) -> bool:
    if names_sides(cells):
        return True
    names = {plain(cell) for cell in cells if len(cell) <= _LONGEST_NAME}
    return len(cells) > 2 and sum(map(known.is_known, names)) > 1


def names_sides(cells: Sequence[str]) -> bool:
    """Whether two of the cells are names for the source, the target or the links."""
    if max(map(len, cells), default=0) > _LONGEST_NAME:
        return False
    names = [plain(cell) for cell in cells]
    sides = {side.role for side in map(known.side_of, names) if side}
    has_links = any(map(known.LINKS.fullmatch, names))
    return len(sides) + has_links > 1 or len({names[k] for k in _languages(cells)}) > 1


def header_layout(cells: Sequence[str], rows: Rows, columns: Sequence[str] = ()) -> Layout | None:
    """The layout that `cells` describe for the `rows` below, or None if they are not a header."""
    names = [plain(cell) for cell in cells]
    named = [column for column in columns if not column.isdecimal()]
    if not (all(plain(name) in names for name in named) if named else could_be_header(cells)):
        return None
    values = [
        [row[k].strip() for row in rows if row[k:] and row[k].strip()] for k in range(len(cells))
    ]
    chosen = [int(c) - 1 if c.isdecimal() else _index(c, cells, names) for c in columns]
    if max(chosen, default=0) >= len(cells):
        raise ValueError(f"--columns names a column past the header's {len(cells)}")
    found = dict(zip(_ROLES, chosen or _sides(cells, names, values), strict=False))
    for role, pattern in (("links", known.LINKS), ("possible", known.POSSIBLE)):
        free = [k for k, name in enumerate(names) if k not in found.values()]
        matches = [
            k for k in free if pattern.fullmatch(names[k]) and _has_links(names[k], values[k])
        ]
        if role not in found and matches:
            if len(matches) > 1:
                raise _ask(
                    f"{' and '.join(cells[k] for k in matches)} could each be the links", cells
                )
            found[role] = matches[0]
    layout = Layout(**found, width=len(cells), names=tuple(cell.strip() for cell in cells))  # type: ignore[arg-type]
    if layout.links is None:
        return layout
    links = values[layout.links]
    if not (
        any(map(CHARACTER_LINK.match, links)) if links else names[layout.links] == "word links"
    ):
        return layout
    if (names[layout.source], names[layout.target]) == ("target", "source"):
        return replace(layout, links=None)  # they would point the wrong way
    return replace(layout, by_character=True)


def data_layout(rows: Rows, columns: Sequence[str] = ()) -> Layout:
    """Guess the layout of a table with no header from its first rows."""
    rows = [row for row in rows if len(row) > 1]
    if columns:
        if not all(column.isdecimal() for column in columns):
            raise ValueError(f"no header row names the columns {', '.join(columns)}")
        indices: dict[str, Any] = dict(zip(_ROLES, (int(x) - 1 for x in columns), strict=False))
        return Layout(**indices, width=max(map(len, rows), default=2), names=())
    if any(len(row) >= 8 and row[2].strip() == row[4].strip() == "N/A" for row in rows):
        return MULTIMWA
    if 2 * sum(" " in row[1].strip() and looks_like_links(row[1]) for row in rows) > len(rows):
        raise ValueError("the second column holds links, so the source or the target is missing")
    thirds = [row[2] for row in rows if len(row) > 2 and row[2].strip()]
    has_links = thirds and 2 * sum(map(looks_like_links, thirds)) >= len(thirds)
    if not has_links and 2 * len(thirds) > len(rows):
        raise ValueError(
            f"there are more than two columns and the third, {excerpt(thirds[0])}, does not hold "
            "links; say which are the source and the target, as in --columns 2,3"
        )
    if _counts_rows([row[0].strip() for row in rows]) and _is_prose([row[1] for row in rows]):
        raise ValueError(
            "the first column numbers the rows, so the file holds one side of the pairs; name the "
            "other side with --target, or pass --columns 1,2 if the numbers are the source"
        )
    return Layout(0, 1, 2, width=max(3, mode(map(len, rows)))) if has_links else Layout(0, 1)


def _sides(cells: Sequence[str], names: list[str], values: list[list[str]]) -> list[int]:
    """The source's and the target's column, if there is only one reasonable choice."""
    sides = {k: side for k, name in enumerate(names) if (side := known.side_of(name))}
    texts = {k: side for k, side in sides.items() if not side.is_about_text}
    languages = _languages(cells)
    choices = _pairs(texts)
    if len(languages) > 2 or choices:
        languages = [k for k in languages if names[k] not in _ALSO_NUMBERS or _is_prose(values[k])]
    if len(languages) > 2 and not choices:
        raise _ask("the header names more than two languages", cells)
    if len(languages) == 2 and (not choices or all(values[k] for k in languages)):
        choices.append(languages)
    choices = choices or _pairs(sides)
    if len(choices) > 1:
        fits = (" with ".join(cells[k] for k in choice) for choice in choices[:2])
        raise _ask(f"the pairs could be {', or '.join(fits)}", cells)
    if not choices:
        found = {side.role for side in texts.values()}
        missing = " or ".join(role for k, role in enumerate(_ROLES[:2]) if k not in found)
        raise _ask(f"the header has no {missing} column", cells)
    (choice,) = choices
    rivals = [k for k, column in enumerate(values) if k not in choice and _is_prose(column)]
    named_as_text = any(k in texts or k in languages for k in rivals)
    unexplained = not all(known.is_known(names[k]) for k in rivals)
    for k, other in (choice, choice[::-1]):
        if not (column := values[k]):
            continue
        beside_prose = _is_prose(values[other])
        is_terse = all(value.isascii() and " " not in value for value in column)
        may_be_label = rivals or k not in (*texts, *languages) or names[k] in _ALSO_NUMBERS
        if (
            (may_be_label and _is_label(column))
            or (named_as_text and (is_terse or 3 * len(set(column)) <= len(column)))
            or (unexplained and is_terse and beside_prose)
        ):
            cause = f"the column {cells[k]} holds {excerpt(column[0])}, which may not be the text"
            raise _ask(cause, cells)
    return choice


def _pairs(sides: dict[int, known.Side]) -> list[list[int]]:
    """Each source with each target; only those named alike, if there are any."""
    pairs = [[i, j] for i, a in sides.items() for j, b in sides.items() if a.role < b.role]
    return [[i, j] for i, j in pairs if sides[i].family == sides[j].family] or pairs


def _languages(cells: Sequence[str]) -> list[int]:
    """Beside English any code is a language, but for three letters, which may be `key` or `src`."""
    found = [k for k, cell in enumerate(cells) if known.is_language(plain(cell))]
    if not any(re.match(r"(?i)en\b|en_|eng", cells[k].strip()) for k in found):
        return found
    short = (k for k, cell in enumerate(cells) if not re.fullmatch("[a-z]{3}", cell.strip()))
    return sorted({*found, *(k for k in short if known.is_language_code(cells[k].strip()))})


def _index(column: str, cells: Sequence[str], names: list[str]) -> int:
    exact = [k for k, cell in enumerate(cells) if cell.strip() == column]
    matches = exact or [k for k, name in enumerate(names) if name == plain(column)]
    if len(matches) > 1:
        raise ValueError(f"{len(matches)} columns are called {column}; give --columns by number")
    return matches[0]


def _has_links(name: str, values: list[str]) -> bool:
    """A column called `gold` or `link` may hold something else, and one called `links` URLs."""
    if not values or any(map(looks_like_links, values)):
        return True
    return name.endswith(("links", "alignment", "alignments")) and "://" not in values[0]


def _is_label(values: list[str]) -> bool:
    """Whether a column holds numbers, identifiers or languages. `cat` alone is no language."""
    return bool(values) and (
        all(map(_IDENTIFIER.fullmatch, values))
        or all(known.is_language(plain(value)) for value in values)
        or (3 * len(set(values)) <= len(values) and all(map(known.is_language_code, values)))
    )


def _is_prose(values: list[str]) -> bool:
    words = sum(" " in value.strip() and not looks_like_links(value) for value in values)
    return 2 * words > len(values)


def _counts_rows(values: list[str]) -> bool:
    """Whether the values run 1, 2, 3 or doc1, doc2, doc3."""
    matches = [re.fullmatch(r"([A-Za-z_-]*)([0-9]{1,11})", value) for value in values]
    starts = {match and (match[1], int(match[2]) - k) for k, match in enumerate(matches)}
    if len(starts) != 1 or not (start := starts.pop()):
        return False
    return len(values) > 3 or (start[1] < 2 and (len(values) > 1 or not start[0]))


def _ask(cause: str, cells: Sequence[str]) -> ValueError:
    listed = ", ".join(cell.strip() for cell in cells[:20])
    return ValueError(f"{cause}; choose among {listed} with --columns SOURCE,TARGET[,LINKS]")
