import copy
import os
import pickle

import pytest
import torch
from safetensors.torch import load_file, save_file

from spacy_wordalign.nn.encoder.piece_table import PieceTable

pytestmark = pytest.mark.skipif(not hasattr(os, "pread"), reason="needs pread")

ROWS = torch.arange(40.0).view(10, 4)
IDS = torch.tensor([[9, 0, 3], [3, 3, 1]])


def table_in(path, rows=ROWS):
    save_file({"before": torch.ones(3), "table": rows}, path)
    table = PieceTable(10, 4)
    table.load_state_dict({"weight": load_file(path)["table"].float()}, assign=True)
    table.requires_grad_(False).read_from(path, "table")
    return table


def test_rows_come_from_the_file_even_after_it_is_replaced(tmp_path):
    table = table_in(tmp_path / "a")
    table.weight.numpy()[:] = 0  # Torch does not see this, so it shows what is read.
    table_in(tmp_path / "b", -ROWS)
    (tmp_path / "b").replace(tmp_path / "a")
    assert table(IDS).equal(ROWS[IDS])


def test_a_changed_weight_is_used_in_place_of_the_file(tmp_path):
    table = table_in(tmp_path / "a")
    table.load_state_dict({"weight": -ROWS})
    assert table(IDS).equal(-ROWS[IDS])


def test_a_table_that_trains_gets_a_gradient(tmp_path):
    table = table_in(tmp_path / "a").requires_grad_(True)
    table(IDS).sum().backward()
    assert table.weight.grad[3].tolist() == [3] * 4


def test_a_file_in_half_precision_and_copies_give_the_same_rows(tmp_path):
    table = table_in(tmp_path / "a")
    half = table_in(tmp_path / "b", ROWS.half())
    for other in (half, copy.deepcopy(table), pickle.loads(pickle.dumps(table))):
        assert other(IDS).equal(ROWS[IDS])
