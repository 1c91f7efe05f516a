"""Findings as lines of text, as JSONL and as a page."""

import json
import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise

from ...links import WordAlignment
from ..render import render
from .fault import Fault
from .records import CheckedPair

JSONL_VERSION = 1
_MOST_DIAGRAMS, _MOST_WORDS_IN_A_DIAGRAM = 200, 300
# Controls and direction overrides, which would act on a terminal or on the page around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Translation check</title>
<style>
body { font: 16px/1.6 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
section { border-top: 1px solid #d5dae1; padding: 0.6em 0; }
h2, summary, small { font-size: 13px; font-weight: normal; color: #565f6c; margin: 0; }
summary { cursor: pointer; }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 1.5em; }
.pair p { margin: 0.3em 0; white-space: pre-wrap; }
ul { list-style: none; margin: 0.3em 0; padding: 0; font-size: 14px; }
mark { color: inherit; border-radius: 3px; padding: 0 2px; background: #fde5e2;
  border-bottom: 2px solid #d1372a; }
mark.addition, mark.repetition { background: #dcf5e9; border-color: #12805c; }
mark.number, mark.unit, mark.term { background: #fff1cf; border-color: #b97400; }
mark.placeholder, mark.format { background: #eee6fc; border-color: #7346c4; }
</style>
</head>
<body>
<h1>Translation check</h1>
"""


def as_text(pairs: Iterable[CheckedPair]) -> Iterator[str]:
    """A line for each finding."""
    for pair in pairs:
        for fault in pair.faults:
            quoted = " -> ".join(f'"{text}"' for text in filter(None, pair.excerpts(fault)))
            line = f"{pair.record.place}: {fault.kind} ({fault.score:.2f}): {fault.message}"
            yield _printable(re.sub(r"\s", " ", f"{line}: {quoted}" if quoted else line)) + "\n"


def as_jsonl(pairs: Iterable[CheckedPair]) -> Iterator[str]:
    """A line for each finding. Offsets count characters."""
    for pair in pairs:
        for fault in pair.faults:
            source, target = (
                offsets and {"start": offsets[0], "end": offsets[1], "text": text}
                for offsets, text in zip(fault[1:3], pair.excerpts(fault), strict=True)
            )
            row = {
                "version": JSONL_VERSION,
                "pair": pair.number,
                "id": pair.record.extra.get("id"),
                "place": pair.record.place,
                "kind": fault.kind,
                "message": fault.message,
                "score": round(fault.score, 3),
                "source": source,
                "target": target,
                "source_text": pair.source,
                "target_text": pair.target,
            }
            yield json.dumps(row, ensure_ascii=False) + "\n"


def as_html(pairs: Iterable[CheckedPair]) -> Iterator[str]:
    """Each pair that has findings, side by side, with the words concerned marked."""
    yield _HEAD
    checked = flagged = 0
    for pair in pairs:
        checked += 1
        if pair.faults:
            flagged += 1
            yield _section(pair, with_diagram=flagged <= _MOST_DIAGRAMS)
    yield f"<section>Pairs with findings: {flagged:,} of {checked:,}.</section>\n</body>\n</html>\n"


def _section(pair: CheckedPair, *, with_diagram: bool) -> str:
    record = pair.record
    source = _marked(pair.source, [(f.source, f.kind) for f in pair.faults if f.source])
    target = _marked(pair.target, [(f.target, f.kind) for f in pair.faults if f.target])
    parts = [
        f"<section>\n<h2>{_escaped(record.place)}</h2>",
        f'<div class="pair"><p dir="auto">{source}</p><p dir="auto">{target}</p></div>',
        f"<ul>{''.join(_item(pair, fault) for fault in pair.faults)}</ul>",
    ]
    if with_diagram and record.alignment and len(record.source) <= _MOST_WORDS_IN_A_DIAGRAM:
        links = WordAlignment(record.alignment, words=(record.source, record.target))
        parts.append(f"<details><summary>Links</summary>{render(links)._repr_html_()}</details>")
    return "\n".join([*parts, "</section>\n"])


def _item(pair: CheckedPair, fault: Fault) -> str:
    quoted = " → ".join(f"<bdi>{_escaped(x)}</bdi>" for x in filter(None, pair.excerpts(fault)))
    return (
        f'<li><mark class="{fault.kind}">{fault.kind}</mark> {_escaped(fault.message)}'
        f"{': ' if quoted else ''}{quoted} <small>{fault.score:.2f}</small></li>"
    )


def _marked(text: str, marks: list[tuple[tuple[int, int], str]]) -> str:
    """Where findings overlap, the shorter one shows."""
    kinds: list[str | None] = [None] * len(text)
    for (start, end), kind in sorted(marks, key=lambda mark: mark[0][0] - mark[0][1]):
        kinds[start:end] = [kind] * (end - start)
    edges = sorted({0, len(text), *(edge for offsets, _ in marks for edge in offsets)})
    pieces = ((kinds[start], _escaped(text[start:end])) for start, end in pairwise(edges))
    return "".join(f'<mark class="{k}">{piece}</mark>' if k else piece for k, piece in pieces)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n"))


def _escaped(text: str) -> str:
    return escape(_printable(text))
