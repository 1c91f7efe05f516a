import random
from html import escape
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wordalign import WordAlignment, transfer_markup


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner")
    return nlp


def transfer(nlp, markup, text, link):
    """Transfer with `link(source word, target word)` in the place of a model."""

    def align_words(pairs):
        [(source, target)] = pairs
        cells = [(i, j, link(a, b)) for i, a in enumerate(source) for j, b in enumerate(target)]
        return [WordAlignment((i, j, float(score)) for i, j, score in cells if score)]

    nlp.get_pipe("word_aligner").align_words = align_words
    return transfer_markup(nlp, markup, text)


def same_word(a, b):
    return a.lower() == b.lower() or (a, b) in {("red", "赤"), ("car", "車")}


@pytest.mark.parametrize(
    ("markup", "text", "expected"),
    [
        ("a <b>red</b> <i>car</i>", "a car red", "a <i>car</i> <b>red</b>"),
        ("a <u><b>red</b> car</u> x", "a car red x", "a <u>car <b>red</b></u> x"),
        ("<A HREF='x>&y' on>a</a> b", "b a", "b <A HREF='x>&y' on>a</a>"),
        ("<x:g id=1>a</x:g> &amp; b", "b  <&>\n a", "b  &lt;&amp;&gt;\n <x:g id=1>a</x:g>"),
        ("<p>a b</p>", " x, a y. ", "<p> x, a y. </p>"),
        ("the <b>Acme</b> API", "die Acme-API", "die <b>Acme</b>-API"),
        ("x <i>File</i><i>Open</i>", "x FileOpen", "x <i>File</i><i>Open</i>"),
        ("x rule_<i>N</i>", "x Rule_N", "x Rule_<i>N</i>"),
        ("click <b>Save</b>.", "click „Save“.", "click „<b>Save</b>“."),
        ("<b>Do it.</b> Go.", "Do it now! Go", "<b>Do it now!</b> Go"),
        ("a <b>red</b> car", "赤い車", "<b>赤</b>い車"),
        ("a <b>b</b> c", "a unknown c", "a <b>unknown</b> c"),
        ("a <b>b</b> c", "a c", "a <b></b>c"),
        ("<ul><li>a.</li><li>b</li></ul>", "x a. y b z", "<ul><li>x a.</li> <li>y b z</li></ul>"),
        ("a b<br>c d", "b a d c", "b a<br> d c"),
        ("<img src=x>a b<hr/>", "b a", "<img src=x>b a<hr/>"),
        ("a <bx/>red car<ex/> x", "a car red x", "a <bx/>car red<ex/> x"),
        ("a <!-- <b> --> b <link>c</link>", "a b c", "a <!-- <b> -->b <link>c</link>"),
        ("a <script>1<b</script>b", "a b", "a <script>1<b</script>b"),
        ("x <b><![CDATA[a]]></b> 1 < 2", "a x", "<b>a</b> x"),
        ("<b>a</b><br/>", "", "<b></b><br/>"),
        ("<br/>", "a", "<br/>a"),
        ("no tags", "a < b", "a &lt; b"),
    ],
)
def test_placement(nlp, markup, text, expected):
    assert transfer(nlp, markup, text, same_word) == expected


@pytest.mark.parametrize(
    ("markup", "message"),
    [
        ("a\nb <b>c", "line 2, column 3: <b> is never closed"),
        ("a</b>", "column 2: </b> closes nothing"),
        ("<b><i>a</b></i>", "found </b> while <i> is open"),
        ('<a href="x>a</a>', "not a complete tag"),
        ("a <b", "not a complete tag"),
        ("a <!-- b", "not a complete tag"),
    ],
)
def test_malformed_markup(nlp, markup, message):
    with pytest.raises(ValueError, match=message):
        transfer_markup(nlp, markup, "x")


def test_a_pipeline_with_no_aligner():
    with pytest.raises(ValueError, match="add_pipe"):
        transfer_markup(spacy.blank("xx"), "<b>a</b>", "a")


def test_deep_nesting(nlp):
    markup = "<i>" * 2000 + "a" + "</i>" * 2000
    assert transfer(nlp, markup, "a", same_word) == markup


TEXT = st.text('ab Z.-<&"\n\u0301車ש\u200b', max_size=14)
TREES = st.recursive(TEXT, lambda children: st.lists(children, max_size=4), max_leaves=10)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(TREES, max_size=4), TEXT, st.integers())
def test_any_links_keep_the_tree_and_the_text(nlp, trees, text, seed):
    ids, dice = iter(range(10**6)), random.Random(seed)

    def write(tree):
        if isinstance(tree, str):
            return escape(tree)
        name = f"t{next(ids)}"
        return f"<{name}>{''.join(map(write, tree))}</{name}>" if tree else f"<{name}/>"

    def family(markup):
        root = ElementTree.fromstring(f"<root>{markup}</root>")
        return sorted((p.tag, c.tag) for p in root.iter() for c in p), "".join(root.itertext())

    markup = "".join(map(write, trees))
    result = transfer(nlp, markup, text, lambda *_: dice.random() * (dice.random() < 0.2))
    assert family(result) == (family(markup)[0], text)
