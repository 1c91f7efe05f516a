"""Keep a spreadsheet from running a cell of text as a formula."""

import re

# Apostrophes that are there already get one more, so that `restore` can undo `defuse`.
_FORMULA = re.compile(r"'*(?! )(?:\s*[-=+@＝＋－＠]|[\t\r])")


def defuse(cell: str) -> str:
    """Put an apostrophe before a cell that starts as a formula does."""
    bare = cell.lstrip(" ")
    return f"'{bare}" if _FORMULA.match(bare) else cell


def restore(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
