"""The gold standards that the benchmarks read, from the folder in WORDALIGN_DATA."""

from scripts.corpora.gold import *  # noqa: F403
