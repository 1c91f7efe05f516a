import runpy
import sys
from pathlib import Path

import pytest
import torch

from spacy_wordalign.nn.semimarkov import reference


@pytest.mark.parametrize("width", [1, 3])
def test_the_dense_baseline_computes_the_same(width, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/dynamic_program.py"))
    torch.manual_seed(0)
    p = script["make_potentials"](2, 8, width, torch.device("cpu"))
    dense, factorised = (
        script["dense_forward_backward"](p),
        script["forward_backward"](reference, p),
    )
    torch.testing.assert_close(dense, factorised, rtol=1e-4, atol=1e-4, check_dtype=False)
