from itertools import product

import pytest
import torch

from spacy_wordalign.nn.lexical.hmm import JUMPS, REACH, forward_backward

NULL = 0.3


def brute_force(scores, jumps):
    """Link probabilities and jump counts from every path. Position 0 is before the first word."""
    n, m = scores.shape

    def bucket(start, end):
        return min(max(end - start, -REACH), REACH) + REACH

    def step(start, end):
        return jumps[bucket(start, end)] / sum(jumps[bucket(start, x)] for x in range(1, n + 2))

    links, taken, total = torch.zeros(n, m), torch.zeros(JUMPS), 0.0
    for path in product([None, *range(1, n + 1)], repeat=m):
        weight, place, own_links, own_jumps = 1.0, 0, torch.zeros(n, m), torch.zeros(JUMPS)
        for j, choice in enumerate(path):
            weight *= NULL if choice is None else step(place, choice) * scores[choice - 1, j]
            if choice is not None:
                own_links[choice - 1, j] = 1
                own_jumps[bucket(place, choice)] += 1
                place = choice
        weight *= step(place, n + 1)
        links, taken, total = links + weight * own_links, taken + weight * own_jumps, total + weight
    return links / total, taken / total


@pytest.mark.parametrize("shapes", [[(1, 1)], [(3, 4), (4, 2), (1, 3)], [(REACH + 2, 2), (2, 1)]])
def test_a_padded_batch_matches_brute_force(shapes):
    torch.manual_seed(0)
    rows, columns = (
        torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]
        for sizes in zip(*shapes, strict=True)
    )
    mask = rows[:, :, None] & columns[:, None]
    scores, jumps = torch.randn(mask.shape).exp() * mask, torch.rand(JUMPS) + 0.1
    found = forward_backward(scores, NULL, rows, columns, jumps)
    expected = [brute_force(x[:n, :m], jumps) for x, (n, m) in zip(scores, shapes, strict=True)]
    for grid, (links, _), (n, m) in zip(found.links, expected, shapes, strict=True):
        torch.testing.assert_close(grid[:n, :m], links)
    assert not found.links[~mask].any()
    taken, offered = found.jumps
    torch.testing.assert_close(taken, sum(x for _, x in expected))
    assert float(offered @ jumps) == pytest.approx(float(taken.sum()), rel=1e-4)


def test_long_pairs_with_extreme_scores_stay_finite():
    torch.manual_seed(0)
    mask = torch.ones(1, 128, dtype=torch.bool)
    scores = 10 ** (torch.rand(1, 128, 128) * 20 - 13)
    links = forward_backward(scores, NULL, mask, mask, torch.full((JUMPS,), 1e-4)).links
    assert links.isfinite().all() and links.sum(1).max() < 1.001
