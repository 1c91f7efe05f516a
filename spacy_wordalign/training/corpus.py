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
from .examples import to_example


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
        yield from islice(_examples(given(path), nlp.vocab), limit or None)

    return read


@registry.readers("spacy-wordalign.DevSets.v1")
def create_dev_sets(path: Path | None, every: int = 1) -> Callable[[Language], Iterator[Example]]:
    """Read several dev sets. The scorer gives the mean of the suites, each the mean of its sets.

    path: a folder of files SUITE/SET.jsonl, or else one corpus.
    every: take every Nth pair of each such file.
    """
    if every < 1:
        raise InputError(f"The dev sets' `every` must be 1 or more, not {every}.")

    def read(nlp: Language) -> Iterator[Example]:
        if not (sets := dev_sets(given(path), every)):
            yield from _examples(given(path), nlp.vocab)
        for name, records in sets.items():
            yield from (to_example(record, nlp.vocab, name=name) for record in records)

    return read


def dev_sets(folder: Path, every: int = 1) -> dict[str, list[Record]]:
    files = sorted(folder.glob("*/*.jsonl"))
    return {f"{x.parent.name}/{x.stem}": list(corpus_records(x))[::every] for x in files}


def given(path: Path | None) -> Path:
    if path is None:
        raise InputError("The corpus has no path. Set --paths.train and --paths.dev.")
    return Path(path)


def corpus_records(path: Path) -> Iterator[Record]:
    records = (record for file in _docbins(path) or [path] for record in read_records(file))
    return gold_records(records, str(path))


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


def _docbins(path: Path) -> list[Path]:
    return sorted(path.rglob("*.spacy")) if path.is_dir() else [path] * (path.suffix == ".spacy")


def _examples(path: Path, vocab: Vocab) -> Iterator[Example]:
    if not (docbins := _docbins(path)):
        yield from (to_example(record, vocab) for record in corpus_records(path))
    # Read as Docs, not as records, to keep the annotations that other components train on.
    for docbin in docbins:
        for number, doc in enumerate(DocBin().from_disk(docbin).get_docs(vocab), 1):
            if doc._.alignment is None:
                raise InputError(
                    f"{docbin}, Doc {number}: no gold links. Set Doc._.target and "
                    "Doc._.alignment, and save with DocBin(store_user_data=True)."
                )
            yield Example(unlinked_pair(doc), doc)
