import pytest

from spacy_wordalign.nn.lexical.keys import hash_texts


def shared_levels(first, second, stem_end="start"):
    keys = hash_texts([[first, second]], stem_end).keys[:, 0]
    return (keys[:, 0] == keys[:, 1]).int().tolist()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("talossa", "talosta", [0, 1, 1, 1, 1]),
        ("talon", "talot", [0, 0, 1, 1, 1]),
        ("house,", "«house»", [1, 1, 1, 1, 1]),
        (",", ".", [0, 0, 0, 0, 0]),
        ("אֱלֹהִ֛ים", "אלהים", [1, 1, 1, 1, 1]),
        ("má", "mà", [0, 1, 1, 1, 1]),
        ("中国人", "中文", [0, 0, 0, 1, 1]),
    ],
)
def test_related_forms_share_their_shorter_keys(first, second, expected):
    assert shared_levels(first, second) == expected


def test_stems_may_be_at_the_end():
    assert shared_levels("umuntu", "abantu", "end") == [0, 0, 0, 1, 1]


def test_keys_are_those_that_preset_files_store():
    stored = [-319327176, 461948520, 617534021, 683687754, 767916386]
    assert hash_texts([["talossa"]], "start").keys.flatten().tolist() == stored
