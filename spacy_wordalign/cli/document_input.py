"""What `sentences` and `edits --documents` share: from two documents to their sentence pairs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from ..formats import Record
from ..formats.documents.reading import read_document
from ..formats.documents.text import DocumentText
from ..formats.guard import guard_outputs
from ..formats.kinds import KEYED_SUFFIXES
from ..formats.reading import PairInput
from ..formats.source import encodings_for, suffix_of
from .options import AlignerOptions
from .reporting import note

if TYPE_CHECKING:
    from ..component import WordAligner
    from ..tasks.sentences.files import FilePair

Lines = Annotated[
    bool | None,
    Option("--lines/--raw", help="A sentence a line, or running text. Guessed if left out."),
]

_BAR = "{desc}{percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


class DocumentInput(NamedTuple):
    """Two files or two folders, and how to read them."""

    source: str
    target: str
    langs: tuple[str | None, str | None]
    lines: bool | None
    encoding: str | None

    def sentence_pairs(self, aligner: AlignerOptions, output: str, quiet: bool) -> Iterator[Record]:
        """Every file is read before the model loads, so that a mistake shows at once."""
        from ..tasks.sentences.files import pair_files

        files = pair_files(self.source, self.target)
        guard_outputs([output], [*(path for pair in files for path in pair[:2]), *aligner.paths])
        texts = dict(item for pair in files for item in self._texts(pair))
        return self._aligned(texts, aligner.settings().load(), quiet)

    def _texts(self, pair: "FilePair") -> "Iterator[tuple[FilePair, list[DocumentText]]]":
        """In two files of strings by key, each key is a document."""
        source, target, name = pair
        if not (source and target and suffix_of(source) in KEYED_SUFFIXES):
            yield pair, list(map(_read, pair[:2], encodings_for(self.encoding, 2)))
            return
        for record in PairInput(source, target_path=target, encoding=self.encoding).read():
            left, right = (
                DocumentText.of([x or ""]) for x in (record.source_text, record.target_text)
            )
            key = f"{name}: " * bool(name) + record.extra["id"]
            paths = source if left.text else None, target if right.text else None
            if any(paths):
                yield type(pair)(*paths, key), [left, right]

    def _aligned(
        self, texts: "dict[FilePair, list[DocumentText]]", component: "WordAligner", quiet: bool
    ) -> Iterator[Record]:
        from tqdm import tqdm

        from ..nn.runner import align_document
        from ..tasks.sentences.records import Document, pair_records
        from ..tokenization import Tokenizer

        tokenizers = [Tokenizer(lang or "und") for lang in self.langs]
        total = sum(len(file.text) for both in texts.values() for file in both)
        with tqdm(total=total, bar_format=_BAR, leave=False, disable=quiet or None) as bar:
            for pair, both in texts.items():
                left, right = map(Document.of, both, self.langs, tokenizers, [self.lines] * 2)
                for path, document in (pair.source, left), (pair.target, right):
                    if path and not document.tokens:
                        note(f"Warning: {path} holds no text")
                    elif document.file.plain and self.lines is None and not (pair.name or quiet):
                        shape = "a sentence a line" if document.by_line else "running text"
                        note(f"Reading {path} as {shape}; --lines or --raw overrides that.")
                done, size = bar.n, sum(len(file.text) for file in both)
                alignment = align_document(
                    component.module,
                    (left.tokens.words, right.tokens.words),
                    (left.starts, right.starts),
                    component.threshold,
                    lambda share: bar.update(done + share * size - bar.n),  # noqa: B023
                )
                bar.update(done + size - bar.n)
                found = list(pair_records(left, right, alignment, pair.name))
                matched = [x.alignment for x in found if x.alignment]
                component.coverage.see(matched or [alignment], component.module)
                yield from found


def _read(path: str | None, encoding: str | None) -> DocumentText:
    return read_document(path, encoding) if path else DocumentText("")
