"""A small programmer-interpreter, after EditNTS (Dong et al. 2019)."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from spacy_wordalign.tasks.edits.editnts import apply_editnts

from .sari import Words

# A word's id is that of the label that adds it. STOP also starts and ends each sequence.
_OPERATIONS = ("KEEP", "DEL", "REPLACE-S", "REPLACE-E", "STOP", "UNKNOWN")
KEEP, DEL, OPEN, CLOSE, STOP, UNKNOWN = range(len(_OPERATIONS))


class Programmer(nn.Module):
    """Predicts the next label from the source word at hand, the labels so far, the words that they
    have written, and attention over the source."""

    def __init__(self, words: Sequence[str], width: int = 128, dropout: float = 0.3) -> None:
        super().__init__()
        self.labels = [*_OPERATIONS, *(f"ADD({word!r})" for word in words)]
        self.ids = {label: k for k, label in enumerate(self.labels)}
        self.embed = nn.Sequential(nn.Embedding(len(self.labels), width), nn.Dropout(dropout))
        self.encoder = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.history = nn.LSTM(width, width, batch_first=True)
        self.interpreter = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(2 * width, width)
        self.choose = nn.Sequential(
            nn.Linear(4 * width, width),
            nn.Tanh(),
            nn.Dropout(dropout),
            nn.Linear(width, len(self.labels)),
        )

    def loss(self, sources: Sequence[Words], programs: Sequence[Words]) -> Tensor:
        labels = [[self.ids.get(x, UNKNOWN) for x in program] for program in programs]
        outputs = [self._words(apply_editnts(*x)) for x in zip(sources, programs, strict=True)]
        read = _pad([[0, *accumulate(int(x <= OPEN) for x in row)] for row in labels])
        written = _pad(
            [[0, *accumulate(int(x == KEEP or x > STOP) for x in row)] for row in labels]
        )
        history, _ = self.history(self.embed(_pad([[STOP, *row] for row in labels])))
        output, _ = self.interpreter(self.embed(_pad([[STOP, *row] for row in outputs])))
        _, states, real = self._encode(sources)
        features = self._features(states, real, read, history, _at(output, written))
        wanted = _pad([[*row, STOP] for row in labels], -1)
        return functional.cross_entropy(self.choose(features[wanted >= 0]), wanted[wanted >= 0])

    @torch.no_grad()
    def simplify(self, sources: Sequence[Words], keep_penalty: float = 0.0) -> list[list[str]]:
        """Run the greedy programs. One that adds words without end is made to keep the rest."""
        words, states, real = self._encode(sources)
        lengths = real.sum(1, keepdim=True) - 1
        label, read = torch.full_like(lengths, STOP), torch.zeros_like(lengths)
        replacing, stopped = (torch.zeros_like(lengths, dtype=torch.bool) for _ in range(2))
        _, history = self.history(self.embed(label))
        _, output = self.interpreter(self.embed(label))
        steps: list[Tensor] = []
        while not stopped.all():
            tops = (x[0].transpose(0, 1) for x in (history, output))
            logits = self.choose(self._features(states, real, read, *tops))
            ended, late = read == lengths, len(steps) > 3 * lengths + 10
            logits[..., KEEP] -= keep_penalty
            for labels, banned in (
                (slice(KEEP, OPEN + 1), ended),
                (KEEP, replacing),
                (slice(DEL, OPEN + 1), late),
                (OPEN, replacing),
                (CLOSE, ~replacing),
                (STOP, replacing | ~ended),
                (slice(UNKNOWN, None), late),
            ):
                logits[..., labels][banned] = -torch.inf
            logits[..., UNKNOWN] = -torch.inf
            label = logits.argmax(2).masked_fill(stopped, STOP)
            word = torch.where(label == KEEP, words.gather(1, read), label)
            _, after = self.interpreter(self.embed(word), output)
            writes = (label == KEEP) | (label > STOP)
            output = tuple(torch.where(writes, *both) for both in zip(after, output, strict=True))
            _, history = self.history(self.embed(label), history)
            read, stopped = read + (label <= OPEN), label == STOP
            replacing = (replacing | (label == OPEN)) & (label != CLOSE)
            steps.append(label)
        programs = (
            [self.labels[x] for x in row if x != STOP] for row in torch.cat(steps, 1).tolist()
        )
        return [apply_editnts(*both) for both in zip(sources, programs, strict=True)]

    def _words(self, words: Words) -> list[int]:
        return [self.ids.get(f"ADD({word!r})", UNKNOWN) for word in words]

    def _encode(self, sources: Sequence[Words]) -> tuple[Tensor, Tensor, Tensor]:
        """The padded ids, their states, and the mask of real ones."""
        words = _pad([[*self._words(source), STOP] for source in sources])
        real = words > 0
        packed = pack_padded_sequence(self.embed(words), real.sum(1), True, enforce_sorted=False)
        return words, pad_packed_sequence(self.encoder(packed)[0], True)[0], real

    def _features(
        self, states: Tensor, real: Tensor, read: Tensor, history: Tensor, output: Tensor
    ) -> Tensor:
        current = _at(states, read)
        query = self.query(torch.cat([current, history], 2))
        context = functional.scaled_dot_product_attention(query, states, states, real[:, None])
        return torch.cat([current, history, output, context], 2)


def _pad(rows: Sequence[list[int]], value: int = 0) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], True, value)


def _at(states: Tensor, positions: Tensor) -> Tensor:
    return states.take_along_dim(positions[..., None], 1)
