"""The scores that the dynamic program sums or maximises over."""

from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Potentials:
    """Scores for a batch of B pairs of at most n source and m target words.

    A path cuts the source into spans of 1 to D words, each of which takes a target span of 1 to
    D words, and single words that take NULL. Its score is the sum of the entries that it uses.
    Entries past a pair's lengths are ignored.

    spans: [B, n, D, m, D], the source span with start i and length d + 1 takes the target span
        with start j and length e + 1.
    null: [B, n], source word i takes NULL.
    transition: [m + 1, m], the previous target span's exclusive end is k and the next one
        starts at j. k is 0 at first and is carried through NULL words.
    source_lengths, target_lengths: [B] int64, all at least 1.
    """

    spans: Tensor
    null: Tensor
    transition: Tensor
    source_lengths: Tensor
    target_lengths: Tensor

    def __post_init__(self) -> None:
        shape = list(self.spans.shape)
        if len(shape) != 5 or shape[2] != shape[4] or 0 in shape:
            raise ValueError(f"spans must be a non-empty [B, n, D, m, D], not {shape}")
        batch, n, _, m, _ = shape
        expected = {
            "null": [batch, n],
            "transition": [m + 1, m],
            "source_lengths": [batch],
            "target_lengths": [batch],
        }
        for name, wanted in expected.items():
            tensor = getattr(self, name)
            if list(tensor.shape) != wanted:
                raise ValueError(
                    f"{name} must be {wanted} to match spans {shape}, not {list(tensor.shape)}"
                )
            if tensor.device != self.spans.device:
                raise ValueError(f"{name} is on {tensor.device}, but spans on {self.spans.device}")
        for name, limit in (("source_lengths", n), ("target_lengths", m)):
            lengths = getattr(self, name)
            if lengths.dtype != torch.int64:
                raise ValueError(f"{name} must be int64, not {lengths.dtype}")
            # Reading values from an accelerator would stall it.
            if lengths.is_cpu and bool(((lengths < 1) | (lengths > limit)).any()):
                raise ValueError(f"{name} must be from 1 to {limit}, not {lengths.tolist()}")
