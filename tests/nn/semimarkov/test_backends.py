import subprocess
import sys

import pytest
import torch

from spacy_wordalign.nn.semimarkov import backends, reference

CPU = torch.device("cpu")
choose_afresh = backends._cuda_backend.__wrapped__


def test_the_cpu_imports_neither_triton_nor_spacy():
    code = (
        "import sys, torch; from spacy_wordalign.nn.semimarkov import backends, reference;"
        "assert backends.choose_backend(torch.device('cpu')) is reference;"
        "assert not {'triton', 'spacy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_without_triton_cuda_gets_the_reference(monkeypatch):
    monkeypatch.setattr(backends, "find_spec", lambda name: None)
    assert choose_afresh(torch.device("cuda")) is reference


def test_kernels_that_fail_are_left_with_a_warning(monkeypatch):
    fused = pytest.importorskip("spacy_wordalign.nn.semimarkov.fused", exc_type=ImportError)

    def fail(*arguments, **constants):
        raise RuntimeError("no C compiler")

    monkeypatch.setattr(fused, "_launch", fail)
    with pytest.warns(RuntimeWarning, match="slower torch version.*no C compiler"):
        assert choose_afresh(CPU) is reference


def test_kernels_that_give_wrong_results_are_left_with_a_warning(monkeypatch):
    fused = pytest.importorskip("spacy_wordalign.nn.semimarkov.fused", exc_type=ImportError)
    monkeypatch.setattr(fused, "_launch", lambda *arguments, **constants: None)
    with pytest.warns(RuntimeWarning, match="not close"):
        assert choose_afresh(CPU) is reference
