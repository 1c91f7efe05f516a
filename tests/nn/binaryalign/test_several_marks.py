from itertools import combinations

import pytest
import torch

from spacy_wordalign.nn.binaryalign.markers import Marked
from spacy_wordalign.nn.encoder.model import MARKER
from spacy_wordalign.nn.pairs import POSSIBLE, Pair


def marked_copies(model, words):
    side = model.encoder.tokenizer.encode(["a"] * words)
    copies = []
    model.marker.register_forward_hook(lambda _, inputs, __: copies.extend(inputs[1]))
    model.backpropagate([Pair(side, side, torch.eye(words))])
    return copies


def test_a_piece_is_labelled_by_its_link_to_any_marked_word(build):
    tokenizer = build("binaryalign").encoder.tokenizer
    gold = torch.tensor([[1, 0, POSSIBLE, POSSIBLE, 0.25], [0, 1, 0, 0, 1], [0, 0, 1, 0, 0.5]])
    pair = Pair(tokenizer.encode(["a"] * 3), tokenizer.encode(["a"] * 5), gold)
    copy = Marked(pair, 0, others=(2,))
    assert copy.labels.tolist() == [1, 0, 1, POSSIBLE, 0.5]
    ids = copy.framed(tokenizer).ids
    assert [k for k, piece in enumerate(ids) if piece == MARKER] == [1, 3, 5, 7]


@pytest.mark.parametrize(("share", "count"), [(0.0, 1), (0.2, 3)])
def test_marked_words_stay_apart(build, share, count):
    copies = marked_copies(build("binaryalign", marked_share=share), 15)
    assert {len(copy.others) + 1 for copy in copies} == {count}
    for copy in copies:
        assert all(abs(a - b) > 2 for a, b in combinations((copy.word, *copy.others), 2))


def test_marks_never_overflow_the_window(build):
    model = build("binaryalign", marked_share=1.0, marked_words=2)
    copies = marked_copies(model, (model.encoder.window - 3 - 4) // 2)
    assert [len(copy.others) for copy in copies] == [1, 1]


@pytest.mark.parametrize(
    "settings", [{"marked_share": 2}, {"marked_share": 0.2, "marked_layers": 1}]
)
def test_a_share_that_cannot_work_is_refused(build, settings):
    with pytest.raises(ValueError, match="`marked_share` is"):
        build("binaryalign", **settings)
