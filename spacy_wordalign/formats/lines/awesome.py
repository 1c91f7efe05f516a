"""awesome-align's side files, whose items come in the order of the links, and pair scores."""

from ..record import Record, split_words


def render_probabilities(record: Record) -> str:
    return " ".join(f"{link.score:.6f}" for link in record.alignment or ()) + "\n"


def render_words(record: Record) -> str:
    def one_item(word: str) -> str:
        return "\u00a0".join(split_words(word))

    items = (
        f"{one_item(record.source[i])}<sep>{one_item(record.target[j])}"
        for i, j, _ in record.alignment or ()
    )
    return " ".join(items) + "\n"


def render_score(record: Record) -> str:
    return "\n" if record.alignment is None else f"{record.alignment.score:.6f}\n"
