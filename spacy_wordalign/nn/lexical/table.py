"""The counts that an adapted preset stores."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .association import Counts, WordCounts
from .hmm import JUMPS
from .keys import MIDDLE_LEVEL, Texts


class SortedCounts(nn.Module):
    """Sorted integer keys, each with `columns` counts. Any other key has counts of zero.

    Counts are kept as log(1 + count) in float16, which keeps preset files small.
    """

    keys: Tensor
    log_counts: Tensor

    def __init__(self, size: int, columns: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(size, dtype=dtype))
        self.register_buffer("log_counts", torch.zeros(size, columns, dtype=torch.float16))

    def fill(self, keys: Tensor, *counts: Tensor) -> None:
        self.keys.copy_(keys)
        self.log_counts.copy_(torch.stack(counts, dim=1).log1p())

    def find(self, keys: Tensor) -> Tensor:
        """Each key's row, or -1."""
        keys = keys.to(self.keys.device).contiguous()
        rows = torch.searchsorted(self.keys, keys).clamp_(max=len(self.keys) - 1)
        return torch.where(self.keys[rows] == keys, rows, -1).cpu()

    def counts(self, rows: Tensor) -> Tensor:
        """[..., columns] on the CPU, for the rows that `find` gave."""
        return self.log_counts[rows].cpu().float().expm1() * (rows >= 0)[..., None]


class LinkTable(nn.Module):
    """How often each side's keys were seen and linked, and how often to each other.

    A link's key is its source row times the number of target rows, plus its target row.
    `sizes` are the numbers of source keys, target keys and links, and `totals` each side's words.
    """

    jumps: Tensor

    def __init__(self, sizes: Sequence[int], totals: Sequence[int]) -> None:
        super().__init__()
        self.totals = totals
        self.source = SortedCounts(sizes[0], 2, torch.int32)
        self.target = SortedCounts(sizes[1], 2, torch.int32)
        self.links = SortedCounts(sizes[2], 1, torch.int64)
        self.register_buffer("jumps", torch.ones(2, JUMPS))

    @property
    def sides(self) -> tuple[SortedCounts, SortedCounts]:
        return self.source, self.target

    @property
    def sizes(self) -> list[int]:
        return [len(part.keys) for part in (self.source, self.target, self.links)]

    def look_up(self, source: Texts, target: Texts) -> Counts:
        rows, columns = self.source.find(source.keys), self.target.find(target.keys)
        keys = rows[..., None] * len(self.target.keys) + columns[:, :, None]
        keys.masked_fill_((rows < 0)[..., None] | (columns < 0)[:, :, None], -1)
        by_row, by_column = self.source.counts(rows), self.target.counts(columns)
        return Counts(
            self.links.counts(self.links.find(keys))[..., 0],
            WordCounts(by_row[..., 0], by_row[..., 1], self.totals[0]),
            WordCounts(by_column[..., 0], by_column[..., 1], self.totals[1]),
        )

    def known_shares(self, source: Texts, target: Texts) -> Tensor:
        """[2, B]: the share of each side's words whose stem of middle length is in the table."""
        shares = [
            ((side.find(texts.keys[MIDDLE_LEVEL]) >= 0) & texts.mask).sum(1) / texts.mask.sum(1)
            for side, texts in zip(self.sides, (source, target), strict=True)
        ]
        return torch.stack(shares)

    def translations(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For source rows: (index in `rows`, target row, share of both keys' links) of each link.

        The share is Dice's coefficient, with one unseen link added to doubt single sightings.
        """
        width = len(self.target.keys)
        keys = self.links.keys.cpu()
        starts, stops = (torch.searchsorted(keys, (rows + step) * width) for step in (0, 1))
        sizes = stops - starts
        owners = torch.repeat_interleave(sizes)
        found = torch.arange(len(owners)) + (starts - sizes.cumsum(0) + sizes)[owners]
        columns = keys[found] % width
        linked = self.source.counts(rows[owners])[:, 1] + self.target.counts(columns)[:, 1]
        return owners, columns, 2 * self.links.counts(found)[:, 0] / (linked + 1)
