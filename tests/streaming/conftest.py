import os
import random
from pathlib import Path
from unittest.mock import patch

import pytest
import torch
from typer.testing import CliRunner

from spacy_wordalign.cli import app

WORDS = ["She", "bought", "a", "red", "car", "voiture", "rouge", "thé", "garden", "."]


@pytest.fixture
def align(tmp_path, monkeypatch, tiny_pipeline):
    """Align `pairs.txt`, 15 chunks with an empty and a malformed line, keeping every score."""
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    sides = [" ".join(rng.choices(WORDS, k=rng.randint(1, 9))) for _ in range(120)]
    lines = [f"{a} ||| {b}" for a, b in zip(sides[::2], sides[1::2], strict=True)]
    lines[2], lines[41] = "malformed", ""
    Path("pairs.txt").write_text("\n".join(lines), encoding="utf-8")

    def align(options, weights="", chunk_size="--chunk-size 4"):
        fixed = f"align pairs.txt -q -f jsonl --on-error skip --threshold 0 {chunk_size} {options}"
        weights = weights.split() or ["--model", str(tiny_pipeline)]
        arguments = [*fixed.split(), *weights, "--threads", "1"]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    # The number of threads moves a score's last digit. `--threads` sets it for the process.
    threads = torch.get_num_threads()
    with patch.dict(os.environ):
        yield align
    torch.set_num_threads(threads)


@pytest.fixture
def one_process(align):
    output = align("").stdout_bytes
    assert output.count(b"\n") == 60
    return output
