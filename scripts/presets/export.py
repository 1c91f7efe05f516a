"""Write a trained pipeline's head and adapters as a preset file."""

from pathlib import Path
from typing import Any

import spacy
import torch

from spacy_wordalign.training.command import run


def main(
    pipeline: Path, output: Path, scale: float = 1.0, shift: float = 0.0, doubt: float | None = None
) -> None:
    """--scale and --shift calibrate the head: each logit becomes scale * logit + shift.

    --doubt replaces the setting of that name that a BinaryAlign model trained with.
    """
    config = {} if doubt is None else {"components.word_aligner.overrides": {"doubt": doubt}}
    aligner: Any = spacy.load(pipeline, config=config).get_pipe("word_aligner")
    if (scale, shift) != (1.0, 0.0):
        module = aligner.module
        with torch.no_grad():
            for name, weight in module.named_parameters():
                if name.startswith(("head.logit.", "marker.logit.")):
                    weight.mul_(scale)
            module.head.logit.bias.add_(shift)
    aligner.save_preset(output)
    print(f"{output}: {output.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    run(main)
