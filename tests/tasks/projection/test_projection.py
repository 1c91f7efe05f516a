import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from spacy_wordalign import WordAlignment, pair, project_offsets, project_spans, project_tokens
from spacy_wordalign.tasks.projection.placement import LinkIndex
from spacy_wordalign.tasks.projection.unspaced import Candidates
from spacy_wordalign.tokenization.text import TokenizedText


def texts(doc, *ranges, **options):
    spans = [Span(doc, start, end, "X") for start, end in ranges]
    return [span.text for span in project_spans(doc, spans, **options)]


def test_the_long_vowel_mark_counts_as_kana():
    source, index = TokenizedText.joined(["coffee"], None), LinkIndex(WordAlignment([(0, 0)]))
    marked, plain = (
        Candidates(source, TokenizedText.joined([word], None), index, range(1), ()).features()
        for word in ("コーヒー", "コオヒイ")
    )
    assert marked.tolist() == plain.tolist()


def test_labels_and_ids_reach_a_target_with_its_own_vocabulary(aligned):
    doc = aligned("the European Union acts", "l' Union européenne agit", "0-0 1-2 2-1 3-3")
    doc.ents = [Span(doc, 1, 3, "BLOC", kb_id="Q458", span_id="eu")]
    [span] = project_spans(doc)
    assert (span.text, span.label_, span.kb_id_, span.id_) == (
        "Union européenne",
        "BLOC",
        "Q458",
        "eu",
    )
    assert span.doc is doc._.target
    assert not doc._.target.ents


@pytest.mark.parametrize(
    ("target", "links", "expected"),
    [
        ("Banque de France agit", "0-2 1-0 2-3", "Banque de France"),  # an unlinked word inside
        ("Banque France agit très bien ici", "0-1 1-0 2-2 2-3 2-4 1-5:0.6", "Banque France"),
        ("Banque France a b c d e f g", "0-1 1-0 1-8", "Banque France"),  # a sure link, far off
        ("la Banque France agit", "0-2 1-1 1-0:0.3 2-3", "Banque France"),  # a weak link beside
        ("la Banque France agit", "0-2 1-1 1-0:0.75 2-3", "Banque France"),  # an article
        ("la Banque France agit", "0-2 1-1 1-0:0.95 2-3", "Banque France"),  # a likely article
        ("France Bank ( Banque ) agit", "0-0 1-1 1-3 0-3 2-5", "France Bank"),  # a gloss
        ("Banque France , agit", "0-1 1-0 0-2 2-3", "Banque France"),
        ("Staatsbank handelt", "0-0 1-0 2-1", "Staatsbank"),
        ("handelt France Bank", "2-0", "France Bank"),  # no link, but a copy
    ],
)
def test_boundaries(aligned, target, links, expected):
    assert texts(aligned("France Bank acts", target, links), (0, 2)) == [expected]


def test_one_word_becomes_a_phrase(aligned):
    doc = aligned("Ministerrat tagt", "Council of Ministers meets", "0-0 0-2 1-3")
    assert texts(doc, (0, 1)) == ["Council of Ministers"]


def test_the_better_span_wins_a_word_and_the_other_is_reported(aligned):
    doc = aligned("Berlin police Bonn", "Berlinpolizei", "0-0:0.6 1-0:0.9")
    spans = [doc[0:1], doc[1:2], doc[2:3]]
    result = project_spans(doc, spans)
    assert (result.sources, result.scores) == ([spans[1]], [pytest.approx(0.9)])
    assert result.unplaced == [(spans[0], "overlap"), (spans[2], "unaligned")]
    assert len(project_spans(doc, spans, allow_overlap=True)) == 2


def test_a_loser_keeps_its_undisputed_words(aligned):
    doc = aligned("a b c", "X Y", "0-0 1-1:0.8 2-1")
    assert texts(doc, (0, 2), (2, 3)) == ["X", "Y"]


def test_nested_spans_stay_nested(aligned):
    doc = aligned("Bank of Spain", "Banco de España", "0-0 1-1 2-2")
    doc.spans["sc"] = [Span(doc, 0, 3, "ORG"), Span(doc, 2, 3, "LOC")]
    assert [s.text for s in project_spans(doc, doc.spans["sc"])] == ["Banco de España", "España"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 7), st.integers(0, 5), st.floats(0, 1))),
    st.sets(st.integers(0, 8)),
)
def test_entities_are_assignable_and_accounted_for(aligned, links, cuts):
    doc = aligned("a b c , e f g h", "a , C D b F", links)
    cuts = sorted(cuts)
    doc.ents = [Span(doc, a, b, "X") for a, b in zip(cuts, cuts[1:], strict=False)]
    result = project_spans(doc, doc.ents)
    doc._.target.ents = result
    assert len(doc._.target.ents) + len(result.unplaced) == len(doc.ents)


def test_tokens_take_the_attribute_of_their_best_link(aligned):
    doc = aligned("red car", "das Rotauto", "0-1:0.6 1-1:0.9")
    doc[0].pos_, doc[1].pos_ = "ADJ", "NOUN"
    assert project_tokens(doc, "POS") == project_tokens(doc, "pos_") == [None, "NOUN"]
    assert project_tokens(doc, lambda token: token.i) == [None, 1]
    with pytest.raises(ValueError, match="no attribute 'colour'"):
        project_tokens(doc, "colour")


def test_mistakes_are_named(aligned):
    doc, other = aligned("a", "b", "0-0"), spacy.blank("xx")("a")
    with pytest.raises(ValueError, match="another Doc"):
        project_spans(doc, [other[:]])
    with pytest.raises(TypeError, match="got a Token"):
        project_spans(doc, doc[:])
    with pytest.raises(ValueError, match="no target"):
        project_spans(other)
    other._.target = "b"
    with pytest.raises(ValueError, match="not aligned"):
        project_spans(other)


def test_one_to_one_gives_a_value_to_one_token(aligned):
    doc = aligned("Cats eat", "Les chats ont mangé", "0-0:0.9 0-1:0.9 1-2:0.6 1-3")
    assert project_tokens(doc, "text") == ["Cats", "Cats", "eat", "eat"]
    assert project_tokens(doc, "text", one_to_one=True) == [None, "Cats", None, "eat"]


def test_an_unlinked_span_takes_the_nearest_copy(aligned):
    doc = aligned("X a b X c", "X A B X C", "1-1 2-2 4-4")
    assert [span.start for span in project_spans(doc, [doc[3:4]])] == [3]


def test_a_link_to_the_far_end_of_a_document_is_left_out(aligned):
    doc = aligned("a b", ["A", "B", *["x"] * 500, "C"], "0-0 1-1 1-502")
    assert texts(doc, (0, 2)) == ["A B"]


@pytest.mark.parametrize(
    ("source", "target", "links"),
    [
        ("CO[2] levels", "taux de CO[2]", "0-2 1-0"),
        ("H2O[2]", "H2O[2]", "0-0"),
        ("[un]happy", "[Un]glücklich", "0-0"),
        ("un[happy]", "un[glücklich]", "0-0"),
        ("[dog]s", "[Hunde]", "0-0"),
        ("[York]-based", "basé à [York]", "0-0 0-1 0-2"),
        ("the [24] yard line", "die [24]-Yard Linie", "0-0 1-1 2-1 3-2"),
        ("[six] time winner", "[sechs]-malige Siegerin", "0-0 1-0 2-1"),
        ("Grammy [winner]", "Grammy-[Gewinnerin]", "0-0 1-0"),
        ("of [tools]", "d'[outils]", "0-0 1-0"),
        ("[Berlin] police", "[Berlin]polizei", "0-0 1-0"),
        ("[Berlin]", "[Berliner]", "0-0"),
        ("the [email]", "[E-Mail]", "0-0 1-0"),
        ("[Prime] Minister", "[Premierminister]", "0-0 1-0"),
        ("in [1943] .", "[1943].", "1-0 2-0"),
        ("the [fourth] day", "der [4.] Tag", "0-0 1-1 2-2"),
        ("he got [two .]", "er hat [zwei] bekommen .", "0-0 1-3 2-2 3-4"),
        ("[he left .] Bye", "[er ging .] Tschüss", "0-0 1-1 2-2 3-3"),
        ("a[ red ]car", "un [rouge] x", "0-0 1-1 2-2"),
        ("[cafe] bar", "[cafe\u0301bar]", "0-0 1-0"),
    ],
)
def test_offsets_with_edges_inside_tokens(aligned, source, target, links):
    plain = [text.replace("[", "").replace("]", "") for text in (source, target)]
    before, after = ((text.index("["), text.index("]") - 1) for text in (source, target))
    assert project_offsets(aligned(*plain, links), [before]) == [after]


@pytest.mark.parametrize(
    ("source", "target", "links", "expected"),
    [
        ("Ward ran", "被|沃|德|夺走", [(0, 1, 0.8), (0, 2, 0.6), (1, 3, 0.9)], "沃德"),
        ("1943 began", "1943|年|开始", [(0, 0, 0.9), (1, 2, 0.9)], "1943年"),
        ("Miller ran", "มิล|เลอ|ร์|วิ่ง", [(0, 0, 0.6), (1, 3, 0.9)], "มิลเลอร์"),
        ("Tokyo go", "東京|に|行く", [(0, 0, 0.9), (1, 2, 0.9)], "東京"),
        ("Beijing weather", "北京|的|天气", [(0, 0, 0.9), (1, 2, 0.9)], "北京"),
    ],
)
def test_a_word_in_several_tokens_comes_whole(source, target, links, expected):
    words = target.split("|")
    doc = pair(Doc(Vocab(), source.split()), Doc(Vocab(), words, [False] * len(words)))
    doc._.alignment = links
    [(start, end)] = project_offsets(doc, [(0, len(doc[0]))])
    assert [doc._.target.text[start:end]] == texts(doc, (0, 1)) == [expected]


def test_offsets_with_no_place_and_mistaken_ones(aligned):
    doc = aligned("very red", "rouge vif", "1-0")
    assert project_offsets(doc, [(0, 4), (4, 5), (6, 6), (5, 8)]) == [None, None, None, (0, 5)]
    for offsets in [(5, 99), (-1, 2), (3, 2)]:
        with pytest.raises(ValueError, match="is not a span"):
            project_offsets(doc, [offsets])
    with pytest.raises(TypeError, match=r"Expected \(start, end\)"):
        project_offsets(doc, (0, 4))


WORDS = st.lists(st.text("aB1-.'(年มิ ", min_size=1, max_size=4), min_size=4, max_size=4)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(WORDS, WORDS, st.lists(st.tuples(*[st.integers(0, 3)] * 2, st.floats(0, 1))), st.data())
def test_any_offsets_give_a_span_of_the_target(aligned, source, target, links, data):
    doc = aligned(source, target, links)
    offsets = sorted(data.draw(st.tuples(*[st.integers(0, len(doc.text))] * 2)))
    [found] = project_offsets(doc, [offsets])
    assert found is None or 0 <= found[0] < found[1] <= len(doc._.target.text)


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [(0.4, 0.4, ["belgisch"]), (0.4, 0.45, []), (0.1, 0.1, []), (0.7, 0.7, [])],
)
def test_an_unlinked_span_takes_a_mutual_best_candidate(aligned, ours, theirs, expected):
    links = WordAlignment([(0, 0, 0.95)], word_scores=([0.95, ours], [0.95, 0.3, theirs]))
    assert texts(aligned("is Belgium", "ist ganz belgisch", links), (1, 2)) == expected
