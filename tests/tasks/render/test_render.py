import pickle
import re
from xml.etree import ElementTree

import pytest

from spacy_wordalign import WordAlignment, render

VIEWS = ["links", "matrix", "gold", "edits"]


def parts(svg, name):
    return [e for e in ElementTree.fromstring(svg).iter() if name in e.get("class", "").split()]


def draw(doc, view, **options):
    return render(doc, view=view, gold=doc if view == "gold" else None, format="svg", **options)


def test_stronger_links_are_heavier(aligned):
    strong, weak = parts(draw(aligned("a b", "c d", "0-0:0.9 1-1:0.4"), "links"), "line")
    assert float(strong.get("stroke-width")) > float(weak.get("stroke-width"))


@pytest.mark.parametrize("view", VIEWS)
def test_text_is_escaped(aligned, view):
    words = ["<script>alert(1)</script>", '"><img>', "&amp;", "]]>"]
    svg = draw(aligned([*words, "\x00", "\n"], words, "0-0 1-1 4-2 5-3"), view)
    elements = list(ElementTree.fromstring(svg).iter())
    assert {*words, "\ufffd", "↵"} <= {e.text for e in elements if e.tag.endswith("text")}
    assert not [e for e in elements if e.tag.endswith(("script", "img"))]


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(("n", "m"), [(0, 0), (0, 3), (200, 0), (200, 90)])
def test_wrapping_loses_no_word_and_no_link(aligned, view, n, m):
    source, target = [f"s{i}" for i in range(n)], [f"t{j}" for j in range(m)]
    links = [(j * 7 % n, j) for j in range(m if n else 0)]
    svg = draw(aligned(source, target, links), view)
    shown = {e.text for e in ElementTree.fromstring(svg).iter() if e.tag.endswith("text")}
    assert {*source, *target} <= shown
    assert len(parts(svg, "cell" if view == "matrix" else "line")) == len(links)
    assert view == "matrix" or int(ElementTree.fromstring(svg).get("width")) <= 960


@pytest.mark.parametrize(("view", "shape"), [("gold", "line"), ("matrix", "cell")])
def test_gold_against_predicted(aligned, view, shape):
    doc = aligned("a b c d", "e f g h", "0-0 1-1 2-2")
    gold = WordAlignment([(0, 0), (3, 3)], possible=[(1, 1), (3, 2)])
    svg = render(doc, view=view, gold=gold, format="svg")
    kinds = [e.get("class").split()[1] for e in parts(svg, shape)]
    assert kinds == ["correct", "possible", "wrong", "missed"]
    assert "AER 40.0%" in svg


def test_edit_view_marks_words(aligned):
    svg = draw(aligned("a b c", "a x y", "0-0 1-1"), "edits")
    kinds = [e.get("class").split()[2] for e in parts(svg, "word")]
    assert kinds == ["keep", "replace", "delete", "keep", "replace", "add"]


def test_pages_and_notebooks(aligned):
    doc = aligned("tea", "thé", "0-0")
    page = render(iter([doc, doc]))
    assert page.startswith("<!DOCTYPE html>") and page.count("<section") == 2
    assert "<html>" not in page._repr_html_() and page._repr_html_() in page
    assert doc._.alignment._repr_html_() == render(doc)._repr_html_()
    assert pickle.loads(pickle.dumps(page))._repr_html_() == page._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"view": "arcs"}, "choose from links"),
        ({"format": "png"}, "html or svg"),
        ({"view": "gold"}, "needs gold"),
        ({"gold": []}, "gold links for 0"),
        ({"gold": WordAlignment([(5, 0)])}, "out of range"),
    ],
)
def test_mistakes_are_named(aligned, options, message):
    with pytest.raises(ValueError, match=message):
        render(aligned("a", "b", "0-0"), **options)


def rows_of(svg):
    """The words of each row, from the top."""
    rows = {}
    for word in parts(svg, "word"):
        label = next(e for e in word if e.tag.endswith("text"))
        rows.setdefault(int(label.get("y")), []).append(label.text)
    return dict(sorted(rows.items()))


def test_a_document_is_drawn_as_its_sentence_pairs(aligned):
    one, two, three = ([f"{letter}{k}" for k in range(8)] + ["."] for letter in "ABC")
    links = [(k, k + 9) for k in range(9)] + [(k + 18, k) for k in range(9)]
    doc = aligned(one + two + three, three + one, links)
    for pair in (doc, doc._.alignment):
        svg = render(pair, format="svg")
        assert list(rows_of(svg).values()) == [one, one, two, three, three]
        assert svg.count("only in the source") == 1


def test_no_line_crosses_a_row(aligned):
    words = [f"w{k}" for k in range(80)]
    svg = draw(aligned(words, words, [(k, k * 7 % 80) for k in range(80)]), "links")
    assert parts(svg, "repeat")
    for line in parts(svg, "line"):
        _, top, *_, bottom = map(int, re.findall(r"\d+", line.get("d")))
        assert not [y for y in rows_of(svg) if top < y < bottom]
