"""`wordalign evaluate`'s report as plain text."""

from collections.abc import Mapping
from typing import Any

from ..formats.printed_table import format_table

_SETTINGS = {"sure": "Sure", "sure_possible": "Sure+Poss"}
_KINDS = ("untranslated", "one_to_many", "non_contiguous")
_PRF = ("precision", "recall", "f1")


def evaluation_tables(reports: Mapping[str, Mapping[str, Any]]) -> str:
    micro = [["Micro, %", "pairs", "AER", "P", "R", "F1", "ECE"]]
    macro = [["Macro, %", "gold", "links", "P", "R", "F1", "EM"]]
    breakdown = [["Words right, % (of)", "untranslated", "one-to-many", "non-contiguous"]]
    for name, report in reports.items():
        values = [*(report[key] for key in ("aer", *_PRF)), report["calibration"]["ece"]]
        micro.append([name, str(report["pairs"]), *map(_percent, values)])
        for setting, label in _SETTINGS.items():
            whole = report["macro"][setting]
            for part in ("all", "identical", "non_identical"):
                values = [whole.get(part, whole)[key] for key in (*_PRF, "exact_match")]
                macro.append([name, label, part.replace("_", "-"), *map(_percent, values)])
        kinds = [report["breakdown"][kind] for kind in _KINDS]
        breakdown.append([name, *(f"{_percent(k['accuracy'])} ({k['words']})" for k in kinds)])
    tables = ((micro, 1), (macro, 3), (breakdown, 1))
    return "\n\n".join(format_table(rows[0], rows[1:], text) for rows, text in tables)


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.2f}"
