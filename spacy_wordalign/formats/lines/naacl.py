"""The NAACL 2003 shared task's links: `sentence source target [S|P] [confidence]`.

Everything counts from 1, and word 0 is NULL. Lines may come in any order.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...errors import InputError
from ...links import WordAlignment
from ..record import Record, excerpt
from ..source import Source

LINE = re.compile(
    r"\s*([0-9]{1,7})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SPsp]))?"
    r"(?:\s+(1(?:\.0*)?|0?\.[0-9]+|0|[0-9](?:\.[0-9]+)?e-0*[1-9][0-9]*))?\s*"
)


def read(source: Source) -> Iterator[Record]:
    sure: dict[int, dict[tuple[int, int], float]] = defaultdict(dict)
    possible: dict[int, set[tuple[int, int]]] = defaultdict(set)
    first_lines: dict[int, int] = {}
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        match = LINE.fullmatch(line)
        if not match or not int(match[1]):
            raise InputError(
                f"{source.place(number)}: expected 'sentence source target [S|P] [confidence]' "
                f"with sentences numbered from 1, found {excerpt(line)}"
            )
        sentence, i, j = int(match[1]), int(match[2]) - 1, int(match[3]) - 1
        first_lines.setdefault(sentence, number)
        if i >= 0 and j >= 0:
            if match[4] in ("P", "p"):
                possible[sentence].add((i, j))
            else:
                sure[sentence][i, j] = float(match[5] or 1)
    for sentence in range(1, max(first_lines, default=0) + 1):
        links = [(i, j, score) for (i, j), score in sure.pop(sentence, {}).items()]
        yield Record(
            alignment=WordAlignment(links, possible=possible.pop(sentence, ())),
            place=source.place(first_lines[sentence]) if sentence in first_lines else source.name,
            links_only=True,
            fixed_base=True,
            number=str(sentence),
        )


def render(record: Record, number: int) -> str:
    if not record.alignment:
        return f"{number:04} 0 0 S\n"  # or the file could not tell how many pairs it covers
    possible = record.alignment.possible
    return "".join(
        f"{number:04} {i + 1} {j + 1} {'P' if (i, j) in possible else 'S'}"
        + (f" {score:.6f}\n" if score != 1 else "\n")
        for i, j, score in record.alignment
    )
