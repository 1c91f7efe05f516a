"""The scores before and after training, with what they can and cannot show."""

from collections.abc import Mapping, Sequence, Set

from ..formats.printed_table import format_table
from ..links import TokenTexts
from .scorer import SCORE_KEYS

_FEW_PAIRS = 30


def compare(
    name: str,
    before: Mapping[str, float],
    after: Mapping[str, float],
    pairs: Sequence[TokenTexts],
    trained_on: Set[TokenTexts],
) -> str:
    """A table for the set `name`, which is "dev" or "test"."""
    rows = [
        [title, *(f"{100 * scores[key]:.2f}" for key in SCORE_KEYS)]
        for title, scores in (("before", before), ("after", after))
    ]
    lines = [
        f"Scores on {len(pairs)} {name} pairs",
        format_table(["%", "AER", "P", "R", "F1"], rows),
    ]
    if seen := sum(pair in trained_on for pair in pairs):
        lines.append(f"{seen} of these were trained on, so 'after' overstates the gain.")
    elif name == "dev":
        lines.append("These were not trained on, but chose the model, so 'after' is optimistic.")
    if name == "test" and after["align_aer"] > before["align_aer"]:
        lines.append("AER rose, so keep the model that you started from, or add more gold.")
    if len(pairs) < _FEW_PAIRS:
        lines.append("So few pairs give only a rough score.")
    return "\n".join(lines)
