"""From Docs to a finished page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from importlib.resources import files
from typing import TYPE_CHECKING, Self

from ...links import WordAlignment
from ...tokenization.sentences import starts_in_doc
from ..aligned import target_and_links
from .matrix import draw_matrix
from .rows import draw_rows
from .scene import Scene, edits_scene, gold_scene, links_scene
from .shapes import Drawing, with_footer

if TYPE_CHECKING:
    from spacy.tokens import Doc

VIEWS = ("links", "matrix", "gold", "edits")
_PAGE = """<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Word alignment</title>
</head>
<body>
{}
</body>
</html>
"""


class Picture(str):
    """HTML or SVG source, which a notebook shows as a picture."""

    _fragment: str

    def __new__(cls, source: str, fragment: str | None = None) -> Self:
        picture = super().__new__(cls, source)
        picture._fragment = source if fragment is None else fragment
        return picture

    def _repr_html_(self) -> str:
        return self._fragment


def render(
    docs: Doc | WordAlignment | Iterable[Doc | WordAlignment],
    *,
    view: str = "links",
    gold: Doc | WordAlignment | Iterable[Doc | WordAlignment] | None = None,
    format: str = "html",
    width: int = 960,
) -> Picture:
    """Draw one aligned Doc or several, as a whole HTML page or an SVG image.

    `view` is "links", "matrix", "gold" or "edits". With `gold`, one Doc or alignment for each
    Doc, links are marked as correct, wrong or missed. Long pairs wrap at `width` pixels.
    """
    if view not in VIEWS:
        raise ValueError(f"Unknown view {view!r}: choose from {', '.join(VIEWS)}.")
    if format not in ("html", "svg"):
        raise ValueError(f"Unknown format {format!r}: choose html or svg.")
    if view == "gold" and gold is None:
        raise ValueError("The gold view needs gold links to compare with.")
    if view == "edits" and gold is not None:
        raise ValueError("The edits view cannot show gold links.")
    pairs = _listed(docs)
    golds = [None] * len(pairs) if gold is None else list(map(_links, _listed(gold)))
    if len(golds) != len(pairs):
        raise ValueError(f"There are {len(pairs)} pairs, but gold links for {len(golds)}.")
    draw = draw_matrix if view == "matrix" else draw_rows
    scenes = [_scene(pair, truth, view) for pair, truth in zip(pairs, golds, strict=True)]
    drawings = [with_footer(draw(scene, width), scene, cells=view == "matrix") for scene in scenes]
    if format == "svg":
        return Picture(_svg(_stacked(drawings), _style()))
    fragment = _style() + "\n".join(
        f'<div dir="ltr" style="overflow-x: auto; margin-bottom: 24px">{_svg(drawing)}</div>'
        for drawing in drawings
    )
    return Picture(_PAGE.format(fragment), fragment)


def alignment_html(alignment: WordAlignment, source: Sequence[str], target: Sequence[str]) -> str:
    """What a notebook shows for `doc._.alignment`."""
    return render(alignment.with_words(source, target))._repr_html_()


def _listed(
    given: Doc | WordAlignment | Iterable[Doc | WordAlignment],
) -> list[Doc | WordAlignment]:
    # A Doc is told by its vocabulary, so that drawing stored links needs no spaCy.
    single = isinstance(given, WordAlignment | str) or hasattr(given, "vocab")
    items: Iterable = [given] if single else given
    return list(items)


def _links(pair: Doc | WordAlignment) -> WordAlignment:
    return pair if isinstance(pair, WordAlignment) else target_and_links(pair)[1]


def _scene(pair: Doc | WordAlignment, gold: WordAlignment | None, view: str) -> Scene:
    if (links := _links(pair)).words is None:
        raise ValueError("This alignment has no words: pass its Doc, or call with_words() first.")
    if gold is not None:
        scene = gold_scene(*links.words, links, gold.with_words(*links.words))
    else:
        scene = (edits_scene if view == "edits" else links_scene)(*links.words, links)
    if not isinstance(pair, WordAlignment):
        scene.starts = starts_in_doc(pair), starts_in_doc(pair._.target)
    return scene


def _stacked(drawings: Sequence[Drawing]) -> Drawing:
    parts = []
    y = 0.0
    for drawing in drawings:
        parts.append(f'<g transform="translate(0 {y:.0f})">{drawing.body}</g>')
        y += drawing.height + 16
    return Drawing("\n".join(parts), max((d.width for d in drawings), default=0), max(0, y - 16))


def _svg(drawing: Drawing, style: str = "") -> str:
    w, h = round(drawing.width), round(drawing.height)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="wordalign" width="{w}" height="{h}" '
        f'viewBox="0 0 {w} {h}" role="group" aria-label="Word alignment">{style}'
        f'<rect class="paper" width="{w}" height="{h}"/>{drawing.body}</svg>'
    )


@cache
def _style() -> str:
    css = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return f"<style>\n{escape(css, quote=False)}</style>"
