"""The semi-Markov dynamic program of the neural semi-CRF (Lan, Jiang and Xu 2021)."""

from .inference import log_partition, marginals, viterbi
from .potentials import Potentials

__all__ = ["Potentials", "log_partition", "marginals", "viterbi"]
