import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_wordalign import WordAlignment, pair, read_records
from spacy_wordalign.extensions import register_extensions, stored, target_lang_of

EN, FR = spacy.blank("en"), spacy.blank("fr")
GOLD = WordAlignment([(0, 0, 0.5), (1, 2), (2, 3), (3, 4, 0.75), (4, 5)], possible=[(1, 1)])
STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def doc():
    target = FR("Elle a visité New York hier")
    target.ents = [Span(target, 3, 5, "LOC")]
    doc = pair(EN("She visited New York yesterday"), target)
    doc._.alignment = GOLD
    return doc


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(Vocab()))


@pytest.fixture(
    params=[
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        through_docbin,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        Doc.copy,
        copy.deepcopy,
    ],
    ids=["bytes", "docbin", "pickle", "copy", "deepcopy"],
)
def restore(request):
    return request.param


def test_a_doc_starts_with_nothing():
    doc = EN("Hello there")
    assert (doc._.target, doc._.alignment, doc[:]._.aligned) == (None, None, None)
    assert doc[0]._.aligned == []
    assert not doc.user_data


def test_tokens_and_spans_find_their_targets(doc):
    assert [token.text for token in doc[1]._.aligned] == ["a", "visité"]
    assert doc[2:4]._.aligned.text == "New York"
    assert doc[2:4]._.aligned.doc is doc._.target
    doc._.alignment = [(0, 0)]
    assert doc[2:4]._.aligned is None
    assert doc._.alignment.unaligned_target == (1, 2, 3, 4, 5)


def test_setting_the_target_clears_the_alignment(doc):
    doc._.target = "Bonjour"
    assert (doc._.target, doc._.alignment) == ("Bonjour", None)
    doc._.target = None
    assert not doc.user_data


def test_spans_become_docs(doc):
    paired = pair(doc[2:4], doc._.target[3:5])
    assert [token.text for token in paired._.target] == ["New", "York"]
    assert doc[2:4].as_doc(copy_user_data=True)._.target is None


def test_bad_values_are_refused_and_change_nothing(doc):
    with pytest.raises(ValueError, match="0-6 is out of range: the target has 6"):
        doc._.alignment = [(0, 6)]
    with pytest.raises(ValueError, match="source of 9 tokens"):
        doc._.alignment = WordAlignment(source_length=9)
    with pytest.raises(TypeError, match="not list"):
        doc._.target = ["a"]
    with pytest.raises(TypeError, match="make_doc"):
        pair("a", "b")
    assert doc._.alignment == GOLD
    with pytest.raises(ValueError, match="still a str"):
        pair(EN("a"), "b")._.alignment = [(0, 0)]
    with pytest.raises(ValueError, match="not set"):
        EN("a")._.alignment = [(0, 0)]


def test_a_pair_survives(doc, restore):
    doc._.target.user_data["note"] = "kept"
    other = restore(doc)
    target = other._.target
    assert other._.alignment == GOLD
    assert other._.alignment.score == doc._.alignment.score
    assert other._.alignment.words == doc._.alignment.words
    assert target is other._.target and target is not doc._.target
    assert (target.lang_, target.user_data["note"], target[0].is_stop) == ("fr", "kept", True)
    assert [(ent.text, ent.label_) for ent in target.ents] == [("New York", "LOC")]


def test_odd_targets_survive(restore):
    assert restore(pair(EN("Hello"), "Bonjour"))._.target == "Bonjour"
    empty = pair(EN("Hello"), Doc(Vocab()))
    empty._.alignment = []
    assert restore(empty)._.alignment.unaligned_source == (0,)


def test_docs_that_target_each_other_survive(doc, restore):
    pair(doc._.target, doc)._.alignment = [(5, 4)]
    other = restore(doc)
    assert other._.alignment == GOLD
    assert other._.target._.alignment.pairs == {(5, 4)}


def test_links_follow_merges_on_both_sides(doc, restore):
    untouched = restore(doc)
    for side, span in ((doc, doc[2:4]), (doc._.target, doc._.target[1:3])):
        with side.retokenize() as retokenizer:
            retokenizer.merge(span)
    expected = WordAlignment([(0, 0, 0.5), (1, 1), (2, 2), (2, 3, 0.75), (3, 4)])
    assert doc._.alignment == restore(doc)._.alignment == expected
    assert untouched._.alignment == GOLD


def test_links_follow_a_merge_and_a_split_that_keep_the_length(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[3], ["yester", "day"], heads=[(doc[3], 1), doc[1]])
    assert doc._.alignment.to_pharaoh() == "0-0 1p1 1-2 2-3 2-4 3-5 4-5"


def test_other_msgpack_values_pass_untouched():
    restored = srsly.msgpack_loads(srsly.msgpack_dumps({"a": numpy.arange(3), "b": {"c": 1}}))
    assert (restored["a"].tolist(), restored["b"]) == ([0, 1, 2], {"c": 1})
    with pytest.raises(TypeError):
        srsly.msgpack_dumps(object())


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(ValueError, match="version 3.*Upgrade"):
        stored.decode({"__spacy_wordalign__": 3})


def test_a_taken_name_is_left_alone():
    Span.set_extension("aligned", default="theirs", force=True)
    try:
        with pytest.warns(UserWarning, match="already taken"):
            register_extensions()
        assert EN("a")[:]._.aligned == "theirs"
    finally:
        Span.remove_extension("aligned")
        register_extensions()


def test_a_fresh_process_loads_a_version_1_docbin_without_importing_the_package():
    script = (
        "import sys; from spacy.tokens import DocBin; from spacy.vocab import Vocab\n"
        "doc, raw = DocBin().from_disk(sys.argv[1]).get_docs(Vocab())\n"
        "links, target = doc._.alignment, doc._.target\n"
        "print(links.to_pharaoh(), links[0].score, target.lang_, target.ents[0], raw._.target)"
    )
    command = [sys.executable, "-c", script, str(STORED / "pairs-v1.spacy")]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.strip() == "0-0 1p1 1-2 2-3 3-4 4-5 0.5 fr New York Bonjour"


SCORES = (0.5, 0.9, 0.25, 0.75, 0.125), (0.5, 0.1, 0.9, 0.3, 0.75, 0.0)


def test_word_scores_are_stored(doc, restore):
    doc._.alignment = WordAlignment(GOLD, word_scores=SCORES)
    found = restore(doc)._.alignment
    assert (found.source_scores, found.target_scores) == SCORES
    assert found.source_coverage == doc._.alignment.source_coverage


def test_word_scores_follow_merges_and_splits(doc, restore):
    doc._.alignment = WordAlignment(GOLD, word_scores=SCORES)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    target = doc._.target
    with target.retokenize() as retokenizer:
        retokenizer.split(target[0], ["El", "le"], heads=[(target[0], 0)] * 2)
    for found in (doc._.alignment, restore(doc)._.alignment):
        assert found.source_scores == (0.5, 0.9, 0.75, 0.125)
        assert found.target_scores == (0.5, *SCORES[1])


def test_a_targets_language_is_stored_until_the_target_changes(restore):
    doc = pair(EN("water"), "l'eau", target_lang="fr-CA")
    doc._.alignment = None
    restored = restore(doc)
    assert (restored._.target, target_lang_of(restored)) == ("l'eau", "fr-CA")
    restored._.target = "Wasser"
    assert (target_lang_of(restored), target_lang_of(doc)) == (None, "fr-CA")


def test_a_file_of_docs_is_read_in_each_targets_language(tmp_path):
    docs = [pair(EN("water"), "l'eau", lang) for lang in ("it", None)]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "a.spacy")
    assert [x.target for x in read_records(tmp_path / "a.spacy")] == [("l'", "eau"), ("l'eau",)]


def test_a_language_that_cannot_apply_is_refused():
    with pytest.raises(ValueError, match="no language 'french'"):
        pair(EN("water"), "eau", "french")
    with pytest.raises(ValueError, match="already tokenised as 'en'"):
        pair(EN("water"), EN("eau"), "fr")
