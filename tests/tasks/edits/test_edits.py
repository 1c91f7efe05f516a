from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wordalign import edits
from spacy_wordalign.tasks.edits.editnts import apply_editnts, editnts_program
from spacy_wordalign.tasks.edits.operations import apply_edits


def listed(doc):
    return [(edit.op, edit.source.text, edit.target.text) for edit in edits(doc)]


def test_all_five_operations(aligned):
    doc = aligned(
        "yesterday the old man bought a car",
        "the man purchased a red car yesterday",
        "0-6 1-0 3-1 4-2 5-3 6-5",
    )
    assert listed(doc) == [
        ("keep", "the", "the"),
        ("delete", "old", ""),
        ("keep", "man", "man"),
        ("replace", "bought", "purchased"),
        ("keep", "a", "a"),
        ("add", "", "red"),
        ("keep", "car", "car"),
        ("move", "yesterday", "yesterday"),
    ]


def test_the_shorter_run_is_the_one_that_moves(aligned):
    doc = aligned("at noon we all left", "we all left at noon", "0-3 1-4 2-0 3-1 4-2")
    assert listed(doc) == [("keep", "we all left", "we all left"), ("move", "at noon", "at noon")]


def test_a_replacement_can_be_a_phrase_and_can_move(aligned):
    doc = aligned("right now we can go", "we can go immediately", "0-3 1-3 2-0 3-1 4-2")
    assert listed(doc)[1] == ("replace", "right now", "immediately")
    assert [edit.moved for edit in edits(doc)] == [False, True]


def test_program_follows_the_paper(aligned):
    # As in Table 7: "ran" for "conduct" is given up, since words to delete stand before it.
    doc = aligned(
        "Later Ada chose to conduct field trials here",
        "Ada ran long field tests here",
        "1-0 4-1 5-3 6-4 7-5",
    )
    assert " ".join(editnts_program(doc)) == (
        "DEL KEEP ADD('ran') ADD('long') DEL DEL DEL KEEP REPLACE-S ADD('tests') REPLACE-E KEEP"
    )


def test_program_replaces_a_phrase(aligned):
    program = editnts_program(aligned("passed away", "died", "0-0 1-0"))
    assert program == ["REPLACE-S", "ADD('died')", "DEL", "REPLACE-E"]


WORDS = st.lists(st.sampled_from(["a", "b", "c", "KEEP", "')\\\"", " "]), max_size=8)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(WORDS, WORDS, st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7))))
def test_applying_gives_the_target(aligned, source, target, links):
    doc = aligned(source, target, [(i, j) for i, j in links if i < len(source) and j < len(target)])
    operations, program = edits(doc), editnts_program(doc)
    assert apply_edits(doc, operations) == apply_editnts(source, program) == target
    assert sorted(t.i for edit in operations for t in edit.source) == list(range(len(source)))
    assert [t.i for edit in operations for t in edit.target] == list(range(len(target)))
    unmoved = [t.i for edit in operations if not edit.moved for t in edit.source]
    assert unmoved == sorted(unmoved)

    @cache
    def common(i, j):
        if not (i and j):
            return 0
        match = source[i - 1] == target[j - 1]
        return max(common(i - 1, j), common(i, j - 1), common(i - 1, j - 1) + match)

    assert program.count("KEEP") == common(len(source), len(target))


@pytest.mark.parametrize(
    ("program", "message"),
    [(["KEEP", "DEL"], "past the end"), ([], "1 of the source's"), (["ADD(x)"], "not an EditNTS")],
)
def test_a_program_that_does_not_fit(program, message):
    with pytest.raises(ValueError, match=message):
        apply_editnts(["a"], program)


def test_edits_of_another_source(aligned):
    with pytest.raises(ValueError, match="does not fit"):
        apply_edits(["b"], edits(aligned("a", "a", "0-0")))
