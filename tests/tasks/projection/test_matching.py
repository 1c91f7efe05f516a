import warnings

import pytest

from spacy_wordalign import WordAlignment
from spacy_wordalign.formats.labelled.text import LabelledText
from spacy_wordalign.tasks.projection.matching import PairWatch


@pytest.mark.parametrize(
    ("pairs", "line"),
    [
        ("++++----+-", 5),
        ("+-+++-----+++++++", 6),
        ("--", 1),
        ("+++--", 4),
        ("+-++--+++-++-", None),
        ("++++", None),
    ],
)
def test_a_stretch_of_unrelated_pairs_is_named_by_its_first_line(pairs, line):
    watch = PairWatch()
    for number, sign in enumerate(pairs, 1):
        texts = (LabelledText(name, f"{name}, line {number}", "text") for name in ("en", "de"))
        scores = [0.9 if sign == "+" else 0.1]
        watch.see(*texts, WordAlignment(word_scores=(scores, scores)))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        watch.report()
    expected = f"the files look out of step from en, line {line} and de, line {line}"
    assert [str(x.message).partition(":")[0] for x in caught] == [expected] * bool(line)
