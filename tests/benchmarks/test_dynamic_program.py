import pytest
import torch

from benchmarks.speed.dynamic_program import (
    dense_forward_backward,
    forward_backward,
    make_potentials,
)
from spacy_wordalign.nn.semimarkov import reference


@pytest.mark.parametrize("width", [1, 3])
def test_the_dense_baseline_computes_the_same(width):
    torch.manual_seed(0)
    p = make_potentials(2, 8, width, torch.device("cpu"))
    dense, factorised = dense_forward_backward(p), forward_backward(reference, p)
    torch.testing.assert_close(dense, factorised, rtol=1e-4, atol=1e-4, check_dtype=False)
