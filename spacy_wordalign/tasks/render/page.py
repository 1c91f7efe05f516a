"""From Docs to a finished page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Self

from ...links import WordAlignment
from ...tokenization.sentences import starts_in_doc
from ..aligned import target_and_links
from .frame import WINDOWS, html_fragment, html_page, svg_image
from .key import HEADINGS, key
from .matrix import draw_matrix
from .passages import facing
from .rows import draw_rows
from .scene import Scene, edits_scene, gold_scene, links_scene
from .shapes import Drawing, paragraph, stacked

if TYPE_CHECKING:
    from spacy.tokens import Doc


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
    pairs = _listed(docs)
    labels = [f"Pair {number}" for number in range(1, len(pairs) + 1)] if len(pairs) != 1 else [""]
    golds = None if gold is None else list(map(_links, _listed(gold)))
    return draw_page(pairs, golds, labels, view=view, format=format, width=width)


def draw_page(
    pairs: Sequence[Doc | WordAlignment],
    gold: Sequence[WordAlignment] | None,
    labels: Sequence[str],
    notes: Sequence[str] = (),
    *,
    view: str,
    format: str,
    width: int,
) -> Picture:
    """As `render`, with a label above each pair and notes under the key."""
    if view not in HEADINGS:
        raise ValueError(f"Unknown view {view!r}: choose from {', '.join(HEADINGS)}.")
    if format not in ("html", "svg"):
        raise ValueError(f"Unknown format {format!r}: choose html or svg.")
    if view == "gold" and gold is None:
        raise ValueError("The gold view needs gold links to compare with.")
    if view == "edits" and gold is not None:
        raise ValueError("The edits view cannot show gold links.")
    golds = [None] * len(pairs) if gold is None else gold
    if len(golds) != len(pairs):
        raise ValueError(f"There are {len(pairs)} pairs, but gold links for {len(golds)}.")
    scenes = [_scene(pair, truth, view) for pair, truth in zip(pairs, golds, strict=True)]
    for scene, is_facing in zip(scenes, facing(x.sides for x in scenes), strict=True):
        scene.is_facing = is_facing
    limits = [width] if format == "svg" else [int(min(width, x)) for x in WINDOWS.values()]
    layouts = [_layouts(scene, view, limits) for scene in scenes]
    repeats = any(drawing.repeats for drawings in layouts for drawing in drawings)
    marks = key(scenes, view, gold=gold is not None, repeats=repeats)
    heading = HEADINGS[view if gold is None else "gold"]
    labelled = list(zip(labels, layouts, strict=True))
    if format == "svg":
        return Picture(svg_image(heading, marks, notes, [(x, y[0]) for x, y in labelled], width))
    fragment = html_fragment(marks, notes, labelled)
    return Picture(html_page(heading, fragment), fragment)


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


def _layouts(scene: Scene, view: str, limits: Sequence[int]) -> list[Drawing]:
    """A drawing for each of the falling `limits`. One that fits the next is used again."""
    draw = draw_matrix if view == "matrix" else draw_rows
    caption = scene.caption if all(scene.sides) else ""
    drawings: list[Drawing] = []
    for limit in limits:
        if drawings and drawings[-1].width <= limit:
            drawings.append(drawings[-1])
        else:
            drawings.append(stacked([draw(scene, limit), paragraph("note", caption, limit)]))
    return drawings
