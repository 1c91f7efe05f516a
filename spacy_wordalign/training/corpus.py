"""Gold pairs as spaCy's training examples."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..errors import InputError
from ..extensions import pair
from ..formats import Record, read_records


@registry.readers("spacy-wordalign.Corpus.v1")
def create_corpus(path: Path | None, limit: int = 0) -> Callable[[Language], Iterator[Example]]:
    """Read gold pairs as examples.

    Unlike `spacy.Corpus.v1`, this always gives the predicted Doc its target and the gold's tokens.

    path: a `.spacy` file or folder, or a file in any format that has links.
    limit: the most pairs to read. `0` reads all.
    """
    if limit < 0:
        raise InputError(f"The corpus's limit must be 0, for no limit, or more, not {limit}.")

    def read(nlp: Language) -> Iterator[Example]:
        if path is None:
            raise InputError("The corpus has no path. Set --paths.train and --paths.dev.")
        for reference in islice(_references(Path(path), nlp.vocab), limit or None):
            yield Example(unlinked_pair(reference), reference)

    return read


def gold_records(records: Iterable[Record], name: str) -> Iterator[Record]:
    """Pass on all but blank lines, and insist that each pair has gold and that some have links."""
    linked = False
    for record in records:
        if record.links_only:
            raise InputError(f"{record.place}: links but no words, which training needs too.")
        if record.source or record.target:
            if record.alignment is None:
                raise InputError(f"{record.place}: no gold links, which training and scoring need.")
            linked = linked or bool(record.alignment)
            yield record
    if not linked:
        raise InputError(f"{name} has no gold links.")


def unlinked_pair(reference: Doc) -> Doc:
    """A pair with the reference's tokens on both sides, and none of its annotations."""
    return pair(_bare(reference), _bare(reference._.target))


def _bare(doc: Doc) -> Doc:
    words, spaces = [token.text for token in doc], [bool(token.whitespace_) for token in doc]
    return Doc(doc.vocab, words=words, spaces=spaces)


def _references(path: Path, vocab: Vocab) -> Iterator[Doc]:
    docbins = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    if docbins and docbins[0].suffix == ".spacy":
        # Read as Docs, not as records, to keep the annotations that other components train on.
        for docbin in docbins:
            for number, doc in enumerate(DocBin().from_disk(docbin).get_docs(vocab), 1):
                if doc._.alignment is None:
                    raise InputError(
                        f"{docbin}, Doc {number}: no gold links. Set Doc._.target and "
                        "Doc._.alignment, and save with DocBin(store_user_data=True)."
                    )
                yield doc
        return
    for record in gold_records(read_records(path), str(path)):
        doc = pair(Doc(vocab, words=list(record.source)), Doc(vocab, words=list(record.target)))
        doc._.alignment = record.alignment
        yield doc
