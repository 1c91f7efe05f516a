"""spaCy's `.spacy` files: source Docs that carry their target and links."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.util import get_lang_class
from spacy.vocab import Vocab, create_vocab

from ..errors import InputError
from ..extensions import pair, target_lang_of
from ..tokenization.text import TokenizedText
from .record import Record, split_words
from .source import Source


def read(source: Source) -> Iterator[Record]:
    for doc, place in read_docs(source):
        try:
            yield _record(doc, place)
        except ValueError as error:  # stored links are only decoded when they are asked for
            yield Record(place=place, error=str(error))


def read_docs(source: Source) -> Iterator[tuple[Doc, str]]:
    """Each Doc, with its place."""
    if not source.head.startswith(b"x"):  # as every zlib stream does
        raise InputError(f"{source.name} is not a readable .spacy file (it is not zlib data)")
    data = source.binary.read()
    try:
        docs = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
        for number, doc in enumerate(docs, 1):
            yield doc, f"{source.name}, document {number}"
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each have their own
        raise InputError(f"{source.name} is not a readable .spacy file ({error})") from None


def write(records: Iterable[Record], sink: BinaryIO) -> None:
    docs = DocBin(store_user_data=True)
    vocabs: dict[str | None, Vocab] = {}
    for record in records:
        try:
            source = _doc(record.source, record.source_text, _vocab(vocabs, record.source_lang))
            target = _doc(record.target, record.target_text, _vocab(vocabs, record.target_lang))
        except ValueError as error:
            raise InputError(f"{record.place}: {error}") from None
        doc = pair(source, target)
        if record.alignment is not None:
            doc._.alignment = record.alignment
        docs.add(doc)
    sink.write(docs.to_bytes())


def _record(doc: Doc, place: str) -> Record:
    target = doc._.target
    if target is None:
        return Record(place=place, error="no Doc._.target; save it with store_user_data=True")
    fields: dict[str, Any] = {}
    for side, value in (("source", doc), ("target", target)):
        if isinstance(value, Doc):
            fields[side] = tuple(token.text for token in value)
            fields.update({f"{side}_text": value.text, f"{side}_tokenized": True})
            fields[f"{side}_lang"] = value.lang_ or None
        else:
            fields.update({side: split_words(value), f"{side}_text": value})
            if lang := target_lang_of(doc):
                fields.update(target_lang=lang, raw=True)
    return Record(alignment=doc._.alignment, place=place, scored=True, **fields)


def _vocab(vocabs: dict[str | None, Vocab], lang: str | None) -> Vocab:
    if lang not in vocabs:
        try:
            language = get_lang_class(lang or "xx")
        except ImportError:
            language = get_lang_class("xx")
        vocabs[lang] = create_vocab(language.lang, language.Defaults)
    return vocabs[lang]


def _doc(words: Sequence[str], text: str | None, vocab: Vocab) -> Doc:
    """A Doc of exactly these tokens, so a run of blanks between two becomes one space."""
    if "" in words:
        raise ValueError("a token is empty, which a Doc cannot hold")
    return Doc(vocab, words=list(words), spaces=TokenizedText.from_words(words, text).spaces)
