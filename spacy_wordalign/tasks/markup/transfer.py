"""Parse, align, place, write."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from ...formats.localisation.spelling import Insertion, inserted
from ...links import WordAlignment
from ...tokenization import Tokenizer
from .codes import pairs_among
from .element import Element
from .layout import Layout, Place
from .order import Tag, conflicts, with_argument_links
from .parse import parse
from .split_text import matching_cuts, split_text

if TYPE_CHECKING:
    from spacy.language import Language

BATCH_SIZE = 64


class PlacedTag(NamedTuple):
    """Where an element or an empty tag of the source went.

    tag: the start tag, or the whole code, as it was written.
    start, end: the characters of the plain target that it encloses.
    score: from 0 to 1. Under 0.5 it is a guess, and at 0 the element's words were not found,
        or the place changes what the string means.
    """

    tag: str
    start: int
    end: int
    score: float


class TransferredMarkup(NamedTuple):
    """The tagged translation, and its tags in the source's order."""

    markup: str
    tags: tuple[PlacedTag, ...]

    @property
    def score(self) -> float:
        """The lowest score of a tag."""
        return min((tag.score for tag in self.tags), default=1.0)


class Transfer(NamedTuple):
    """The tags to insert into a target, and why that would be wrong, if it would."""

    insertions: list[Insertion]
    tags: tuple[PlacedTag, ...]
    conflict: str | None

    def into(self, text: str) -> TransferredMarkup:
        markup = inserted(text, self.insertions, lambda piece: escape(piece, quote=False))
        return TransferredMarkup(markup, self.tags)


class MarkupPair:
    """A source's tags, and the two texts as the aligner is to see them."""

    def __init__(
        self,
        source_markup: str,
        target_text: str,
        tokenizers: tuple[Tokenizer, Tokenizer],
        native_codes: bool | None,
        originals: Mapping[str, str] | None = None,
    ) -> None:
        for name, value in (("source_markup", source_markup), ("target_text", target_text)):
            if not isinstance(value, str):
                raise TypeError(f"{name} must be a string, not {type(value).__name__}.")
        text, self.root = parse(source_markup, native_codes)
        if originals:
            for element in self.root.walk():
                element.original = originals.get(element.attributes.get("dataref", ""), "")
        cuts = {edge for element in self.root.walk() for edge in (element.start, element.end)}
        enclosing = {x for e in self.root.walk() if e.start < e.end for x in (e.start, e.end)}
        self.source = split_text(text, tokenizers[0], cuts)
        self.target = split_text(
            target_text, tokenizers[1], matching_cuts(text, enclosing, target_text)
        )

    @property
    def needs_links(self) -> bool:
        return bool(self.root.children and self.source.words and self.target.words)

    def transfer(self, links: WordAlignment) -> Transfer:
        links = with_argument_links(links, self.source, self.target)
        places = Layout(self.source, self.target, links).arrange(self.root)
        elements = list(self.root.walk())[1:]
        # The halves of a pair that have different parents go where those go.
        for first, last in pairs_among(elements).items():
            if places[last].start < places[first].start:
                places[first] = places[first]._replace(score=0.0)
        old = list(_tags(self.root, {e: Place(e.start, e.end, 1) for e in self.root.walk()}))
        new = list(_tags(self.root, places))
        found = list(conflicts(self.source.text, old, self.target.text, new))
        for element in (element for conflict in found for element in conflict.elements):
            places[element] = places[element]._replace(score=0.0)
        cause = found[0].cause if found else None
        tags = tuple(PlacedTag(element.opening, *places[element]) for element in elements)
        return Transfer([(tag.offset, tag.written) for tag in new], tags, cause)


def transfer_markup(
    nlp: "Language",
    source_markup: str,
    target_text: str,
    *,
    target_lang: str | None = None,
    native_codes: bool | None = None,
) -> str:
    """`target_text`, escaped, with each tag of `source_markup` in it once, as it was written.

    `nlp` needs a `word_aligner`. `target_lang` picks the target's tokenizer and defaults to the
    aligner's. `native_codes` says whether `<ph>` and `<it>` hold code, as in XLIFF and TMX, or
    text, as in DITA; by default each element's attributes and content tell. Malformed markup
    raises a ValueError that gives the line and the column.
    """
    aligner, tokenizers = _tools(nlp, target_lang)
    pair = MarkupPair(source_markup, target_text, tokenizers, native_codes)
    return transfer_all(aligner, [pair])[0].into(target_text).markup


def transfer_markup_batch(
    nlp: "Language",
    pairs: Iterable[tuple[str, str]],
    *,
    target_lang: str | None = None,
    native_codes: bool | None = None,
) -> Iterator[TransferredMarkup]:
    """`transfer_markup` for a stream of `(source_markup, target_text)`, with each tag's score."""
    aligner, tokenizers = _tools(nlp, target_lang)

    def prepare(number: int, pair: tuple[str, str]) -> MarkupPair:
        try:
            if isinstance(pair, str) or len(pair) != 2:
                raise TypeError("Expected (source_markup, target_text).")
            return MarkupPair(*pair, tokenizers, native_codes)
        except (TypeError, ValueError) as error:
            raise type(error)(f"Pair {number}: {error}") from None

    prepared = (prepare(number, pair) for number, pair in enumerate(pairs, 1))
    batches = iter(lambda: list(islice(prepared, BATCH_SIZE)), [])
    return (
        transfer.into(pair.target.text)
        for batch in batches
        for pair, transfer in zip(batch, transfer_all(aligner, batch), strict=True)
    )


def transfer_all(aligner: Any, pairs: list[MarkupPair]) -> list[Transfer]:
    words = [(pair.source.words, pair.target.words) for pair in pairs if pair.needs_links]
    links = iter(aligner.align_words(words) if words else ())
    return [p.transfer(next(links) if p.needs_links else WordAlignment()) for p in pairs]


def _tools(nlp: "Language", target_lang: str | None) -> tuple[Any, tuple[Tokenizer, Tokenizer]]:
    """The pipeline's aligner, and the tokenizers of the two sides."""
    for name, component in nlp.components:
        if nlp.get_pipe_meta(name).factory == "word_aligner":
            aligner: Any = component
            own = Tokenizer.like_spacy(None, nlp)
            lang = target_lang or aligner.target_lang or nlp.lang
            return aligner, (own, own if lang == nlp.lang else _tokenizer(lang))
    raise ValueError('The pipeline has no aligner: call nlp.add_pipe("word_aligner") first.')


@lru_cache(maxsize=64)
def _tokenizer(lang: str) -> Tokenizer:
    return Tokenizer.like_spacy(lang)


def _tags(root: Element, places: dict[Element, Place]) -> Iterator[Tag]:
    """In the order in which they are written."""
    waiting = [(root, True)]
    while waiting:
        element, opens = waiting.pop()
        yield Tag(places[element].start if opens else places[element].end, element, opens)
        if opens:
            waiting.append((element, False))
            children = sorted(element.children, key=lambda child: places[child][:2])
            waiting += [(child, True) for child in reversed(children)]
