"""Reading a labelled corpus, and its translations, as Docs."""

import re
import warnings
from collections.abc import Iterator, Sequence

from spacy.parts_of_speech import IDS as UNIVERSAL_POS
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ...errors import InputError, InputWarning
from ...formats import conll
from ...formats.record import locate_words, split_words
from ...formats.source import Source, open_source, suffix_of
from ...tokenization import Tokenizer

_ENDS_UNTOKENISED = re.compile(r"\w\w[.?!。]$")


def read_labelled(path: str, encoding: str | None = None) -> Iterator[tuple[Doc, str]]:
    """Each Doc of a `.spacy` or CoNLL file, with its place in the file."""
    vocab = Vocab()
    with open_source(path, encoding) as source:
        if _is_docbin(path, source):
            yield from _stored(source, vocab)
            return
        for words, _, place, layers, _, found, _ in conll.read(source):
            entities, pos, tags = next(iter(layers), None), found.get("pos"), found.get("tag")
            if unknown := set(pos or ()) - UNIVERSAL_POS.keys():
                raise InputError(f"{place}: {min(unknown)!r} is not a universal part of speech")
            doc = Doc(vocab, words=words, pos=pos, tags=tags)
            if entities is not None:
                doc.set_ents([Span(doc, *entity) for entity in entities])
            yield doc, place


def read_translations(path: str, lang: str | None, encoding: str | None = None) -> Iterator[Doc]:
    """Unlabelled Docs, from lines of text or from the tokens of a `.spacy` or CoNLL file."""
    vocab = Vocab()
    with open_source(path, encoding) as source:
        if _is_docbin(path, source):
            yield from (unlabelled(doc, vocab) for doc, _ in _stored(source, Vocab()))
        elif re.match(r"\.(conll|iob|bio)", suffix_of(path)) or conll.looks_like_conll(source):
            yield from (_from_words(sentence.words, None, vocab) for sentence in conll.read(source))
        else:
            yield from _from_lines(source, lang, vocab)


def unlabelled(text: Doc | str, vocab: Vocab, tokenizer: Tokenizer | None = None) -> Doc:
    if isinstance(text, str):
        return _from_words((tokenizer or split_words)(text), text, vocab)
    return Doc(vocab, words=[t.text for t in text], spaces=[bool(t.whitespace_) for t in text])


def _is_docbin(path: str, source: Source) -> bool:
    return suffix_of(path) == ".spacy" or source.head.startswith(b"x\x9c")


def _stored(source: Source, vocab: Vocab) -> Iterator[tuple[Doc, str]]:
    data = source.binary.read()
    try:
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(vocab), 1):
            yield doc, f"{source.name}, document {number}"
    except Exception as error:  # zlib, msgpack, NumPy and spaCy each have their own
        raise InputError(f"{source.name} is not a readable .spacy file ({error})") from None


def _from_lines(source: Source, lang: str | None, vocab: Vocab) -> Iterator[Doc]:
    head = source.head_lines()
    if not lang and sum(bool(_ENDS_UNTOKENISED.search(x.strip())) for x in head) > len(head) / 2:
        message = f"{source.name} looks untokenised, but is split on blanks: pass --target-lang"
        warnings.warn(message, InputWarning, stacklevel=2)
    tokenizer = Tokenizer(lang) if lang else None
    for number, line in enumerate(source.lines(), 1):
        try:
            source.check(line)
            doc = unlabelled(line, vocab, tokenizer)
        except Exception as error:  # Sudachi, for one, has its own class for a long text
            raise InputError(f"{source.place(number)}: {error}") from None
        yield doc


def _from_words(words: Sequence[str], text: str | None, vocab: Vocab) -> Doc:
    _, spans = locate_words(words, text)
    spaces = [end < start for (_, end), (start, _) in zip(spans, spans[1:], strict=False)]
    return Doc(vocab, words=list(words), spaces=spaces + [False] * bool(words))
