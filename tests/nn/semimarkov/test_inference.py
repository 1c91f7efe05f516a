from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from spacy_wordalign.nn.semimarkov import Potentials, log_partition, marginals, viterbi


def make(lengths, width, *, scale=1.0, seed=0, padding=0, dtype=torch.float64):
    source, target = torch.tensor(lengths).T
    n, m = int(source.max()) + padding, int(target.max()) + padding
    generator = torch.Generator().manual_seed(seed)
    shapes = (len(lengths), n, width, m, width), (len(lengths), n), (m + 1, m)
    scores = (scale * (2 * torch.rand(s, generator=generator) - 1) for s in shapes)
    return Potentials(*(s.to(dtype).requires_grad_() for s in scores), source, target)


@st.composite
def batches(draw):
    length = st.integers(1, 4)
    return make(
        draw(st.lists(st.tuples(length, length), min_size=1, max_size=3)),
        draw(st.integers(1, 4)),
        scale=draw(st.sampled_from([1.0, 5.0, 100.0, 2000.0])),
        seed=draw(st.integers(0, 2**31)),
        padding=draw(st.integers(0, 1)),
    )


def paths(n, m, width, i=0, end=0):
    """Each path, as the entries that it uses: (0 spans | 1 null | 2 transition, *index)."""
    if i == n:
        yield ()
        return
    for rest in paths(n, m, width, i + 1, end):
        yield ((1, i), *rest)
    for d in range(min(width, n - i)):
        for j in range(m):
            for e in range(min(width, m - j)):
                for rest in paths(n, m, width, i + d + 1, j + e + 1):
                    yield ((0, i, d, j, e), (2, end, j), *rest)


def enumerate_pair(p, b):
    """Every path's score, and a function from weights on paths to the usage of each entry."""
    tables = [t.detach().numpy() for t in (p.spans[b], p.null[b], p.transition)]
    every = list(paths(int(p.source_lengths[b]), int(p.target_lengths[b]), p.spans.shape[2]))

    def usage(weights):
        counts = [0 * table for table in tables]
        for path, weight in zip(every, weights.tolist(), strict=True):
            for entry in path:
                counts[entry[0]][entry[1:]] += weight
        return [torch.from_numpy(count) for count in counts]

    scores = [sum(tables[entry[0]][entry[1:]] for entry in path) for path in every]
    return torch.tensor(scores, dtype=torch.float64), usage


@settings(max_examples=40, deadline=None)
@given(batches())
def test_partition_marginals_and_gradients_equal_enumeration(p):
    total = log_partition(p)
    weights = torch.tensor([1.0, -2.0, 0.5], dtype=torch.float64)[: len(total)]
    gradients = torch.autograd.grad(total, (p.spans, p.null, p.transition), weights)
    with torch.inference_mode():
        spans, null, again = marginals(p)
    assert torch.equal(again, total)
    transition = torch.zeros_like(p.transition)
    for b, weight in enumerate(weights):
        scores, usage = enumerate_pair(p, b)
        expected = usage(scores.softmax(0))
        assert_close(total[b], scores.logsumexp(0))
        assert_close([spans[b], null[b]], expected[:2])
        assert_close([gradients[0][b] / weight, gradients[1][b] / weight], expected[:2])
        transition += weight * expected[2]
    assert_close(gradients[2], transition)


@settings(max_examples=40, deadline=None)
@given(batches())
def test_best_path_equals_enumeration(p):
    with torch.inference_mode():
        spans, null, best = viterbi(p)
    for b in range(len(best)):
        scores, usage = enumerate_pair(p, b)
        assert_close(best[b], scores.max())
        assert_close([spans[b], null[b]], usage((scores == scores.max()).double())[:2])


@pytest.mark.parametrize("width", [1, 2, 4])
def test_gradcheck(width):
    p = make([(3, 2), (2, 3)], width)

    def function(*scores):
        return log_partition(Potentials(*scores, p.source_lengths, p.target_lengths))

    assert torch.autograd.gradcheck(function, (p.spans, p.null, p.transition))


@pytest.mark.parametrize("junk", [3e38, -3e38, 50.0])
def test_entries_past_the_lengths_are_ignored(junk):
    clean = make([(4, 3)], 3, padding=2, dtype=torch.float32)
    spans, null, transition = (
        t.detach().clone() for t in (clean.spans, clean.null, clean.transition)
    )
    for d in range(3):
        spans[:, 4 - d :, d] = spans[:, :, :, 3 - d :, d] = junk
    null[:, 4:] = transition[4:] = transition[:, 3:] = junk
    dirty = replace(clean, spans=spans, null=null, transition=transition.requires_grad_())
    assert_close(marginals(dirty), marginals(clean))
    assert_close(viterbi(dirty), viterbi(clean))
    assert_close(*(torch.autograd.grad(log_partition(p), p.transition) for p in (dirty, clean)))


def test_each_word_is_covered_once_in_a_long_pair_with_large_scores():
    p = make([(150, 120)], 3, scale=100.0, dtype=torch.float32)
    for spans, null, _ in marginals(p), viterbi(p):
        covered = null[0].clone()
        for d in range(3):
            for offset in range(d + 1):
                covered[offset:] += spans[0, : 150 - offset, d].sum((1, 2))
        assert_close(covered, torch.ones(150))


def test_minus_infinity_forbids_an_entry():
    p = make([(2, 2)], 2)
    spans = torch.full_like(p.spans, -torch.inf)
    spans[0, 0, 1, 1, 0] = 3.0
    only = replace(p, spans=spans, null=torch.full_like(p.null, -torch.inf))
    expected = (spans == 3).double(), torch.zeros_like(p.null), 3 + p.transition[0, 1:]
    assert_close(marginals(only), expected)
    assert_close(viterbi(only), expected)


def test_ties_go_to_null():
    spans, null, _ = viterbi(make([(3, 2), (2, 2)], 2, scale=0.0))
    assert not spans.any()
    assert null.tolist() == [[1, 1, 1], [1, 1, 0]]


def test_half_precision_scores_give_a_float32_partition():
    p = make([(9, 7)], 3, scale=100.0, dtype=torch.bfloat16)
    total = log_partition(p)
    total.sum().backward()
    assert p.transition.grad.dtype == torch.bfloat16
    assert_close(total, log_partition(replace(p, spans=p.spans.float())))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spans": torch.zeros(1, 3, 2, 2, 1)}, r"spans must be .*\[B, n, D, m, D\]"),
        ({"transition": torch.zeros(2, 2)}, r"transition must be \[3, 2\]"),
        ({"null": torch.zeros(1, 3, device="meta")}, "null is on meta"),
        ({"source_lengths": torch.tensor([0])}, "source_lengths must be from 1 to 3"),
        ({"target_lengths": torch.tensor([3])}, "target_lengths must be from 1 to 2"),
        ({"target_lengths": torch.tensor([2.0])}, "must be int64"),
    ],
)
def test_bad_potentials_are_refused(change, message):
    with pytest.raises(ValueError, match=message):
        replace(make([(3, 2)], 2), **change)
