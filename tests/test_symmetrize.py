import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_wordalign.symmetrize import symmetrize

FORWARD = {(0, 0), (1, 1), (2, 2), (0, 5), (7, 7)}
REVERSE = {(0, 0), (1, 2)}
link_sets = st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=8)


@pytest.mark.parametrize(
    ("method", "added"),
    [
        ("intersect", set()),
        ("grow-diag", {(1, 1), (1, 2), (2, 2)}),
        ("grow-diag-final-and", {(1, 1), (1, 2), (2, 2), (7, 7)}),
        ("grow-diag-final", {(1, 1), (1, 2), (2, 2), (7, 7), (0, 5)}),
    ],
)
def test_a_worked_example(method, added):
    assert symmetrize(FORWARD, REVERSE, method) == {(0, 0)} | added


def test_growth_runs_backwards_and_skips_links_between_linked_words():
    diagonal = {(0, 0), (1, 1), (2, 2), (3, 3)}
    assert symmetrize(diagonal | {(2, 3)}, {(2, 2), (3, 3)}, "grow-diag") == diagonal


@settings(max_examples=50, deadline=None, derandomize=True)
@given(link_sets, link_sets)
def test_methods_lie_between_intersection_and_union(forward, reverse):
    grown = symmetrize(forward, reverse, "grow-diag")
    assert forward & reverse <= grown
    for method in ("grow-diag-final", "grow-diag-final-and"):
        assert grown <= symmetrize(forward, reverse, method) <= forward | reverse
    assert symmetrize(forward, reverse, "union") == forward | reverse


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="grow-diag-final-and"):
        symmetrize(set(), set(), "grow")
