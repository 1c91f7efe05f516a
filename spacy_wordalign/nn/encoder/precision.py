"""Linear layers in lower precision, for inference. They take and return float32."""

import warnings
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

PRECISIONS = ("float32", "bfloat16", "float16", "int8")

# Without VNNI, x86 adds two byte products in 16 bits and saturates: 2 * 255 * 64 just fits.
_WEIGHT_LIMIT = 64


def choose_precision(precision: str, device: torch.device, *, int8: bool) -> str:
    """Resolve "auto": float16 on an NVIDIA GPU, and int8 on a CPU if the model allows it."""
    if precision != "auto":
        check_precision(precision, device)
        return precision
    if device.type == "cuda":
        return "float16"
    if not int8 or device.type != "cpu":
        return "float32"
    if torch.backends.cpu.get_cpu_capability().startswith("AVX") and supports("int8", device):
        return "int8"
    warnings.warn(
        "This CPU or this build of torch has no fast int8 arithmetic, so the aligner runs in "
        "float32, at about half the speed. Set `precision` to float32 to hide this warning.",
        RuntimeWarning,
        stacklevel=2,
    )
    return "float32"


def check_precision(precision: str, device: torch.device | str) -> None:
    """Raise ValueError unless `device` has arithmetic for `precision`."""
    _check_name(precision)
    device = torch.device(device)
    if not supports(precision, device):
        usable = ", ".join(name for name in PRECISIONS if supports(name, device))
        need = "a CPU and a torch built with oneDNN" if precision == "int8" else "hardware support"
        raise ValueError(
            f"Precision {precision!r} needs {need}, which device {str(device)!r} lacks here. "
            f"It can run: {usable}."
        )


def lower_precision(linear: nn.Linear, precision: str) -> nn.Module:
    """A replacement for `linear` on its device; `linear` itself for float32.

    The half types also run where `check_precision` refuses them, but slower than float32.
    """
    _check_name(precision)
    if precision == "float32":
        return linear
    if precision == "int8":
        check_precision(precision, linear.weight.device)
        return _Int8Linear(linear)
    return _HalfLinear(linear, getattr(torch, precision))


class _HalfLinear(nn.Module):
    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight = nn.Buffer(linear.weight.detach().to(dtype))
        self.bias = nn.Buffer(bias_of(linear).to(dtype))

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = functional.linear(inputs.to(self.weight.dtype), self.weight, self.bias)
        return outputs if torch.is_autocast_enabled("cuda") else outputs.float()


class _Int8Linear(nn.Module):
    """oneDNN's integer product, with a scale for each output channel and for each input row.

    Integer sums are exact, so a row's result does not depend on the rows beside it.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        largest = torch.maximum(weight.amax(1), -weight.amin(1))
        self._scales = (largest / _WEIGHT_LIMIT).clamp_(min=1e-30)
        levels = (weight / self._scales[:, None]).round_()
        self._packed = torch.ops.onednn.qlinear_prepack(levels.to(torch.int8), None)
        self._sums = levels.sum(1) * self._scales
        self._zero_points = torch.zeros(len(weight), dtype=torch.int64)
        self._bias = bias_of(linear).float()

    def __getstate__(self) -> dict[str, Any]:
        # oneDNN's layout cannot be pickled.
        return {**self.__dict__, "_packed": self._packed.to_dense().T.contiguous()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self._packed = torch.ops.onednn.qlinear_prepack(state["_packed"], None)

    def forward(self, inputs: Tensor) -> Tensor:
        features, outputs = self._packed.shape
        if inputs.shape[-1] != features:
            raise ValueError(f"Expected [..., {features}] inputs, not {list(inputs.shape)}.")
        if not inputs.numel():
            return inputs.new_zeros(*inputs.shape[:-1], outputs)
        levels, step, lowest = _quantize_rows(inputs.detach().reshape(-1, features))
        weight = self._packed, self._scales, self._zero_points
        # Inputs at scale 1 and zero point 0; no bias; float32 results, with nothing fused.
        result = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, *weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        torch.addcmul(self._bias, result, step, out=result).addcmul_(lowest, self._sums)
        return result.view(*inputs.shape[:-1], outputs)


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Bytes [r, k], and a step and a lowest value [r, 1], with rows ~ bytes * step + lowest."""
    # One fused pass, ten times faster than separate operations. Each row ends in its two floats.
    packed = torch.ops.quantized.embedding_bag_byte_prepack(rows.float().contiguous())
    floats = packed[:, -8:].clone(memory_format=torch.contiguous_format).view(torch.float32)
    return packed[:, :-8].contiguous(), floats[:, :1], floats[:, 1:]


def bias_of(linear: Any) -> Tensor:
    if linear.bias is None:
        return linear.weight.new_zeros(len(linear.weight))
    return linear.bias.detach()


def _check_name(precision: str) -> None:
    if precision not in PRECISIONS:
        raise ValueError(f"Unknown precision {precision!r}. Choose from: {', '.join(PRECISIONS)}.")


def supports(precision: str, device: torch.device) -> bool:
    """Whether the device has arithmetic of its own for this number type."""
    if precision == "float32":
        return True
    if precision == "int8":
        return device.type == "cpu" and _int8_is_exact()
    if device.type == "cuda":
        if not torch.cuda.is_available():
            return False
        return precision == "float16" or torch.cuda.get_device_capability(device) >= (8, 0)
    if device.type != "cpu":
        return device.type in ("mps", "xpu")
    if not torch.backends.mkldnn.is_available():
        return False
    if precision == "float16":
        return torch.ops.mkldnn._is_mkldnn_fp16_supported()
    if torch.backends.cpu.get_cpu_capability() == "AVX512":  # oneDNN would offer to emulate it.
        return torch.cpu._is_avx512_bf16_supported()
    return torch.ops.mkldnn._is_mkldnn_bf16_supported()


@cache
def _int8_is_exact() -> bool:
    """Whether this torch has the operations, and the largest products do not saturate here."""
    linear = nn.Linear(64, 16, bias=False, device="meta")
    linear.weight = nn.Parameter(torch.ones(16, 64))
    try:
        result = _Int8Linear(linear)(torch.arange(64.0).clamp(max=1).expand(16, 64))
    except (AttributeError, RuntimeError):
        return False
    return torch.allclose(result, torch.tensor(63.0))
