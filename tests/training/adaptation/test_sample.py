import pytest

from spacy_wordalign.training.adaptation.sample import sample_pairs

PAIRS = [((f"a{k}",), (f"b{k}",)) for k in range(2000)]


def test_the_sample_covers_the_whole_corpus_whatever_its_order_and_repeats():
    sample = sample_pairs(iter(PAIRS), 200, 128)
    assert (len(sample.pairs), sample.read) == (200, 2000)
    assert 70 < len(set(sample.pairs) & set(PAIRS[:1000])) < 130
    assert sample_pairs(PAIRS[::-1] * 2, 200, 128).pairs == sample.pairs


def test_empty_and_long_pairs_are_counted():
    sample = sample_pairs([((), ("a",)), (("a",) * 5, ("b",)), PAIRS[0]], 10, 4)
    assert (sample.pairs, sample.empty, sample.too_long) == ([PAIRS[0]], 1, 1)


def test_long_pairs_shrink_the_sample():
    pairs = [(source * 100, target * 100) for source, target in PAIRS]
    assert len(sample_pairs(pairs, 200, 128).pairs) == 20


def test_a_string_is_no_list_of_tokens():
    with pytest.raises(TypeError, match="Pair 1"):
        sample_pairs([("a b", "c d")], 10, 128)
