import copy
import pickle
from contextlib import nullcontext

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from spacy_wordalign.nn.encoder import precision
from spacy_wordalign.nn.encoder.precision import (
    PRECISIONS,
    check_precision,
    choose_precision,
    lower_precision,
)

needs_int8 = pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")


@pytest.fixture
def linear():
    torch.manual_seed(0)
    return nn.Linear(200, 75).requires_grad_(False)


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("shape", [(), (1,), (2, 5), (0,)])
@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("float32", 0),
        ("float16", 2e-3),
        ("bfloat16", 1e-2),
        pytest.param("int8", 2e-2, marks=needs_int8),
    ],
)
def test_results_are_float32_and_close(name, error, shape, bias):
    torch.manual_seed(0)
    linear, inputs = nn.Linear(37, 20, bias=bias), torch.randn(*shape, 37)
    with torch.inference_mode():
        result, expected = lower_precision(linear, name)(inputs), linear(inputs)
    assert (result.dtype, result.shape) == (torch.float32, expected.shape)
    assert (result - expected).norm() <= error * expected.norm()


@needs_int8
@pytest.mark.parametrize("threads", [1, 3])
def test_an_int8_row_does_not_depend_on_its_neighbours(linear, threads, request):
    before = torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(before))
    torch.set_num_threads(threads)
    inputs = torch.randn(1001, 200) * torch.logspace(-3, 3, 1001)[:, None]
    lowered = lower_precision(linear, "int8")
    together = lowered(inputs)
    assert torch.equal(together, torch.cat([lowered(rows) for rows in inputs.split(13)]))
    assert torch.equal(together[500], lowered(inputs[500]))


@needs_int8
def test_int8_does_not_saturate_at_the_largest_products(linear):
    linear.weight[::2], linear.weight[1::2] = 1.0, -1.0
    inputs = torch.ones(40, 200)
    inputs[:, 0] = 0
    assert_close(lower_precision(linear, "int8")(inputs), linear(inputs))


@needs_int8
def test_int8_scales_each_channel_and_takes_constant_rows(linear):
    linear.weight *= torch.logspace(-4, 4, 75)[:, None]
    linear.weight[10] = linear.bias[:] = 0
    inputs = torch.randn(200, 50).T
    inputs[0], inputs[1] = 0.0, 2.0
    errors = (lower_precision(linear, "int8")(inputs) - linear(inputs)).norm(dim=0)
    assert (errors <= 0.03 * linear(inputs).norm(dim=0)).all()


@needs_int8
def test_int8_can_be_copied_after_use_and_checks_its_input(linear):
    lowered, inputs = lower_precision(linear, "int8"), torch.randn(3, 200)
    expected = lowered(inputs)
    for clone in copy.deepcopy(lowered), pickle.loads(pickle.dumps(lowered)):
        assert torch.equal(clone(inputs), expected)
    with pytest.raises(ValueError, match=r"Expected \[\.\.\., 200\]"):
        lowered(torch.zeros(2, 100))


def test_an_unknown_name_lists_the_choices(linear):
    with pytest.raises(ValueError, match=", ".join(PRECISIONS)):
        check_precision("int4", "cpu")
    with pytest.raises(ValueError, match="Unknown precision 'fp16'"):
        lower_precision(linear, "fp16")


def test_int8_is_refused_off_the_cpu():
    with pytest.raises(ValueError, match="'int8' needs a CPU.*'cuda'"):
        check_precision("int8", "cuda")


@pytest.mark.parametrize("name", PRECISIONS[1:])
def test_a_cpu_without_onednn_runs_only_float32(name, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: False)
    monkeypatch.setattr(precision, "_int8_is_exact", lambda: False)
    check_precision("float32", "cpu")
    with pytest.raises(ValueError, match=f"'{name}' needs.*It can run: float32\\."):
        check_precision(name, "cpu")


def test_bfloat16_needs_an_ampere_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (7, 5))
    with pytest.raises(ValueError, match="It can run: float32, float16"):
        check_precision("bfloat16", "cuda:0")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))
    check_precision("bfloat16", "cuda:0")


@pytest.mark.parametrize(
    ("device", "instructions", "allowed", "expected"),
    [
        ("cpu", "AVX2", True, "int8"),
        ("cpu", "AVX2", False, "float32"),
        ("cpu", "DEFAULT", True, "float32"),
        ("cuda", "AVX2", False, "float16"),
    ],
)
def test_auto_takes_int8_only_where_it_is_allowed_and_fast(
    device, instructions, allowed, expected, monkeypatch
):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: instructions)
    with pytest.warns(match="no fast int8") if instructions == "DEFAULT" else nullcontext():
        assert choose_precision("auto", torch.device(device), int8=allowed) == expected
