"""Predicted links scored against gold ones, a pair at a time. Every score is a fraction."""

from .breakdown import Breakdown
from .calibration import Calibration
from .macro import MacroScores
from .micro import AlignmentScores

__all__ = ["AlignmentScores", "Breakdown", "Calibration", "MacroScores"]
