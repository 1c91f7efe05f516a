"""Tables for a terminal."""

from collections.abc import Sequence


def format_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1
) -> str:
    """The first `text_columns` are aligned to the left, and the others to the right."""
    from wasabi import table

    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    aligns = ["l"] * text_columns + ["r"] * (len(header) - text_columns)
    text = table(rows, header=header, widths=widths, aligns=aligns, spacing=2)  # type: ignore[arg-type]
    return "\n".join(line.rstrip() for line in text.strip("\n").split("\n"))
