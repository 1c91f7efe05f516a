"""Lets `python benchmarks/NAME.py` import the repository's `scripts`, which no wheel installs."""

from pathlib import Path

__path__ = [str(Path(__file__).parents[1] / "scripts")]
