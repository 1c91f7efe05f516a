import random
from html import escape
from xml.etree import ElementTree

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wordalign import WordAlignment, transfer_markup
from spacy_wordalign.tasks.markup import transfer_markup_batch


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("xx")
    nlp.add_pipe("word_aligner")
    return nlp


def linking(nlp, link):
    """Put `link(source word, target word)` in the place of a model."""

    def align(source, target):
        cells = [(i, j, link(a, b)) for i, a in enumerate(source) for j, b in enumerate(target)]
        return WordAlignment((i, j, float(score)) for i, j, score in cells if score)

    nlp.get_pipe("word_aligner").align_words = lambda pairs: [align(*pair) for pair in pairs]
    return nlp


def transfer(nlp, markup, text, link, **options):
    return transfer_markup(linking(nlp, link), markup, text, **options)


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
        # Codes travel whole, and pairs of them enclose their words.
        ('a <ph id="1">b</ph> c', "b a  c", 'b a <ph id="1">b</ph> c'),
        ('a <it pos="open">b</it>c', "b a c", 'b a <it pos="open">b</it>c'),
        ("a <ph>{0}</ph>c", "a c", "a <ph>{0}</ph>c"),
        (
            "a <ph x='1'>[<sub>b<ph>c</ph></sub>]</ph>",
            "b a",
            "b a<ph x='1'>[<sub>b<ph>c</ph></sub>]</ph>",
        ),
        ("a <ph>b</ph>", "b a", "<ph>b</ph> a"),
        ('a <ph id="n" audience="x">b</ph>', "b a", '<ph id="n" audience="x">b</ph> a'),
        (
            '<bpt i="1">x</bpt>a<ept i="1">y</ept> b',
            "b a",
            'b <bpt i="1">x</bpt>a<ept i="1">y</ept>',
        ),
        ('<sc id="1"/>a<ec startRef="1"/> b', "b a", 'b <sc id="1"/>a<ec startRef="1"/>'),
        (
            '<n:bx id="1" rid="r"/>a<n:ex id="2" rid="r"/> b',
            "b a",
            'b <n:bx id="1" rid="r"/>a<n:ex id="2" rid="r"/>',
        ),
        (
            "<bx id=1 />a <bx id=2 />b<ex id=1 /> c<ex id=2 /> d",
            "a b c d",
            "<bx id=1 />a <bx id=2 />b<ex id=1 /> c<ex id=2 /> d",
        ),
        ("s a <x id=1 />b c <x id=2 />d e", "s c d a b e", "s c <x id=2 />d a <x id=1 />b e"),
        (
            "a <ph>&lt;i></ph>b c <ph>&lt;/i></ph>d",
            "c d a b",
            "<ph>&lt;i></ph>c d a b<ph>&lt;/i></ph>",
        ),
        ("<1/>a <0>b</0> <5> c", "b a c", "<1/><0>b</0> a c"),
        # HTML's optional end tags, but not at the cost of well-formed XML.
        ("<p>a<p>b", "a b", "<p>a <p>b"),
        ("<ul><li><p>a<li>b</ul>", "b a", "<ul><li>b <li><p>a</ul>"),
        (
            "<table><tr><td>a<td>b<tr><td>c</table>",
            "a b c",
            "<table><tr><td>a <td>b <tr><td>c</table>",
        ),
        ("<p>a <ul><li>b</li></ul></p>", "b a", "<p><ul><li>b</li></ul> a</p>"),
        # Edges inside words, and never inside a placeholder.
        ("H<sub>2</sub>O x", "x H2O", "x H<sub>2</sub>O"),
        ("10<sup>3</sup> x", "x 103", "x 10<sup>3</sup>"),
        ("a<sup>1</sup> x", "x b1", "x b<sup>1</sup>"),
        ("x <b>eau</b>", "x l’eau", "x l’<b>eau</b>"),
        ("x <b>Ankara</b>", "x Ankara'da", "x <b>Ankara</b>'da"),
        ("x <b>name</b>", "x {name} {{name}}", "x <b>{name} {{name}}</b>"),
        ("x <b>%1$s</b> y", "y %1$s x", "y <b>%1$s</b> x"),
        ("x <b>แดง</b>", "รถสีแดงคันใหญ่", "รถสี<b>แดง</b>คันใหญ่"),
        # Words that were left out take no others.
        ("a c <b>b</b>", "other a c", "other a c<b></b>"),
        ("a <b>b</b> c d", "a c other d", "a <b></b>c other d"),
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


@pytest.mark.parametrize(
    ("markup", "native_codes", "expected"),
    [("a <ph>b</ph>", True, "b a<ph>b</ph>"), ("a <ph id=1>b</ph>", False, "<ph id=1>b</ph> a")],
)
def test_the_caller_can_say_what_ph_holds(nlp, markup, native_codes, expected):
    assert transfer(nlp, markup, "b a", same_word, native_codes=native_codes) == expected


def test_scores_tell_a_guess_from_a_sure_place(nlp):
    pairs = [("<b>a</b> <i>b</i> c <u>d</u>", "a other c"), ("a", "b"), ("a <br>b", "a b")] * 30
    results = list(transfer_markup_batch(linking(nlp, same_word), iter(pairs)))
    assert results == results[:3] * 30
    assert results[0].markup == "<b>a</b> <i>other</i> c<u></u>"
    assert results[0].tags == (("<b>", 0, 1, 1), ("<i>", 2, 7, 0.25), ("<u>", 9, 9, 0))
    assert (results[0].score, results[1].score) == (0, 1)
    assert results[2].score > 0.8


def test_a_pair_of_codes_that_came_apart_scores_zero(nlp):
    pair = "<g><bx id=1 />a</g> <g>b<ex id=1 /></g>", "b a"
    [result] = transfer_markup_batch(linking(nlp, same_word), [pair])
    assert result.score == 0


def test_a_batch_names_the_malformed_pair(nlp):
    with pytest.raises(ValueError, match="Pair 2: .*<b> is never closed"):
        list(transfer_markup_batch(nlp, [("a", "a"), ("<b>a", "a")]))


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.permutations([0, 0, 1, 1, 2, 2, 3, 3]), st.integers())
def test_pairs_of_codes_open_before_they_close_however_they_overlap(nlp, order, seed):
    tags = [f'<{"ex" if n in order[:k] else "bx"} id="{n}"/>' for k, n in enumerate(order)]
    dice = random.Random(seed)
    markup = "".join(tag + dice.choice(["", " w "]) for tag in tags)
    result = transfer(nlp, markup, "a b c d e", lambda *_: dice.random() < 0.2)
    assert [result.count(tag) for tag in tags] == [1] * 8
    assert all(result.index(f'<bx id="{n}"') < result.index(f'<ex id="{n}"') for n in order)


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
