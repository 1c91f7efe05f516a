"""Between records and spaCy's examples, whose references say where they came from."""

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..extensions import pair
from ..formats import Record
from ..links import WordAlignment
from .grids import GridPair

_ORIGIN = "wordalign_origin"


def to_example(
    record: Record, vocab: Vocab | None = None, *, soft: bool = False, name: str = ""
) -> Example:
    """With `soft`, the links' scores are training targets. `name` is a dev set's `suite/set`.

    With no `vocab`, the example has its own, so that a stream of new words takes no memory.
    """
    vocab = Vocab() if vocab is None else vocab
    predicted, reference = (
        pair(Doc(vocab, words=list(record.source)), Doc(vocab, words=list(record.target)))
        for _ in range(2)
    )
    reference._.alignment = record.alignment
    languages = record.source_lang, record.target_lang
    reference.user_data[_ORIGIN] = {"languages": languages, "soft": soft, "set": name}
    return Example(predicted, reference)


def from_example(example: Example) -> GridPair:
    links = training_links(example.reference)
    first, second = example.reference.user_data.get(_ORIGIN, {}).get("languages", (None, None))
    source, target = example.reference._.alignment.words
    return GridPair.from_record(
        Record(source, target, links, source_lang=first, target_lang=second)
    )


def has_soft_links(reference: Doc) -> bool:
    return reference.user_data.get(_ORIGIN, {}).get("soft", False)


def set_name(reference: Doc) -> str:
    return reference.user_data.get(_ORIGIN, {}).get("set", "")


def training_links(reference: Doc) -> WordAlignment:
    """A gold link is certain even if it has a score, as one in a corrected prediction does."""
    links = reference._.alignment
    if has_soft_links(reference) or all(score == 1 for _, _, score in links.triples):
        return links
    return WordAlignment(links.sure, possible=links.possible)
