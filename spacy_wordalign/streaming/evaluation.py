"""Run an aligner over gold pairs and gather every measure."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from ..formats import Record
from ..formats.link_files import Readings
from ..links import WordAlignment
from ..metrics import AlignmentScores, Breakdown, Calibration, MacroScores
from .engines.local import align_records

if TYPE_CHECKING:
    from ..component import WordAligner

_COUNTS = ("pairs", "words", "correct")


def measure(
    aligner: "WordAligner", records: Sequence[Record], name: str, *, progress: bool = False
) -> dict[str, Any]:
    micro, breakdown, calibration = AlignmentScores(), Breakdown(), Calibration()
    macro = {"sure": MacroScores(False), "sure_possible": MacroScores(True)}
    readings = Readings()
    aligned = tqdm(
        align_records(aligner, records), name, len(records), unit=" pairs", disable=not progress
    )
    for gold, predicted in zip(records, aligned, strict=True):
        found, wanted = predicted.alignment or WordAlignment(), gold.alignment or WordAlignment()
        micro.add(found, wanted)
        calibration.add(found, wanted)
        readings.add(found, wanted)
        breakdown.add(found, wanted, gold.source, gold.target)
        for scores in macro.values():
            scores.add(found, wanted, gold.source, gold.target)
    readings.warn(name)
    return {
        "pairs": micro.pairs,
        **micro.to_dict(),
        "macro": {setting: scores.to_dict() for setting, scores in macro.items()},
        "breakdown": breakdown.to_dict(),
        "calibration": calibration.to_dict(),
    }


def mean_of(reports: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Average the scores with each file counting once, and add up the counts."""
    if len(reports) == 1:
        return dict(reports[0])
    mean: dict[str, Any] = {}
    for key, first in reports[0].items():
        values = [report[key] for report in reports if report[key] is not None]
        if isinstance(first, dict):
            mean[key] = mean_of(values)
        elif key in _COUNTS:
            mean[key] = sum(values)
        elif not isinstance(first, list):
            mean[key] = fmean(values) if values else None
    return mean
