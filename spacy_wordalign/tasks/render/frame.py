"""What surrounds the drawings, as HTML or as SVG: the heading, the key, notes and labels."""

from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files
from itertools import groupby

from .shapes import MARGIN, Drawing, paragraph, stacked
from .text import escaped

Key = Sequence[tuple[Drawing, str]]

# A page has no script, so it holds a layout for each size of window, and page.css shows one.
WINDOWS = {"widest": float("inf"), "wide": 960, "medium": 620, "narrow": 350}
_GROUP, _DECORATION = 'role="group" aria-label="Word alignment"', 'aria-hidden="true"'
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Word alignment</title>
</head>
<body>
<h1 class="wordalign-heading">{heading}</h1>
{fragment}
</body>
</html>
"""


def html_page(heading: str, fragment: str) -> str:
    return _PAGE.format(heading=heading, fragment=fragment)


def html_fragment(
    key: Key, notes: Sequence[str], pairs: Sequence[tuple[str, Sequence[Drawing]]]
) -> str:
    """`pairs` has each pair's label, and its drawing for each of the `WINDOWS`."""
    parts = ['<ul class="legend" aria-label="Key">']
    parts += [f"<li>{_svg(mark, _DECORATION)}{text}</li>" for mark, text in key]
    parts += ["</ul>", *(f'<p class="omitted">{escaped(note)}</p>' for note in notes)]
    for label, drawings in pairs:
        parts.append(f"<section><h2>{escaped(label)}</h2>" if label else "<section>")
        for drawing, same in groupby(zip(WINDOWS, drawings, strict=True), lambda item: item[1]):
            windows = " ".join(window for window, _ in same)
            parts.append(f'<div class="layout {windows}">{_svg(drawing)}</div>')
        parts.append("</section>")
    body = "\n".join(parts)
    return f'{_style("style.css", "page.css")}<div class="wordalign-page" dir="ltr">{body}</div>'


def svg_image(
    heading: str, key: Key, notes: Sequence[str], pairs: Sequence[tuple[str, Drawing]], limit: int
) -> str:
    limit = min(limit, max([350, *(round(drawing.width) for _, drawing in pairs)]))
    top = [paragraph("heading", heading, limit, y=MARGIN), _key(key, limit)]
    top += [paragraph("flag", note, limit) for note in notes]
    labelled = (stacked([paragraph("label", label, limit), drawing]) for label, drawing in pairs)
    return _svg(stacked([stacked(top, 6), *labelled], 16), style=_style("style.css"))


def _key(key: Key, limit: int) -> Drawing:
    rows = [Drawing("", 0, 0)]
    for mark, meaning in key:
        text = paragraph("note", meaning, limit, mark.width + 4)
        if rows[-1].body and rows[-1].width + MARGIN + text.width > limit:
            rows.append(Drawing("", 0, 0))
        x = rows[-1].width + MARGIN
        entry = f'<g transform="translate({x:.0f})">{mark.body}{text.body}</g>'
        rows[-1] = Drawing(rows[-1].body + entry, x + text.width, max(rows[-1].height, text.height))
    return stacked(rows, 4)


def _svg(drawing: Drawing, role: str = _GROUP, style: str = "") -> str:
    w, h = round(drawing.width), round(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="wordalign" width="{w}" height="{h}" '
        f'viewBox="0 0 {w} {h}" {role}>{style}'
        f'<rect class="paper" width="{w}" height="{h}"/>{drawing.body}</svg>'
    )


@cache
def _style(*names: str) -> str:
    css = "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)
    return f"<style>\n{escape(css, quote=False)}</style>"
