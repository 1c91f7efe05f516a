import torch

from spacy_wordalign.nn.grid_aligner import lift_best_links


def test_only_a_hesitant_pairs_best_links_are_lifted():
    clear, unrelated, hesitant = (-9 + x * torch.eye(4) for x in (18, 1, 8.5))
    logits = torch.stack([clear, unrelated, hesitant])
    change = lift_best_links(logits, torch.ones(3, 4, 4, dtype=torch.bool), 2.0) - logits
    assert change[:2].max() < 0.01
    torch.testing.assert_close(change[2], 1.88 * torch.eye(4), atol=0.01, rtol=0)


def test_the_cautious_lift_spares_a_wrong_word_and_a_short_pair():
    def change(diagonal):
        logits = torch.full((len(diagonal),) * 2, -20.0).diagonal_scatter(torch.tensor(diagonal))
        lifted = lift_best_links(logits[None], torch.ones_like(logits[None]).bool(), 0, 5.0)
        return float((lifted[0] - logits)[0, 0])

    assert change([0.0] * 20) > 3.5
    assert change([0.0] + [20.0] * 19) < 0.02
    assert change([0.0]) < 0.5
