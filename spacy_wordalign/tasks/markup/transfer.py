"""Parse, align, place, write."""

from functools import cache
from html import escape
from typing import Any

import spacy
from spacy.language import Language

from ...links import WordAlignment
from .layout import Layout
from .parse import Element, parse
from .words import Words


def transfer_markup(
    nlp: Language, source_markup: str, target_text: str, *, target_lang: str | None = None
) -> str:
    """`target_text`, escaped, with each tag of `source_markup` in it once, as it was written.

    `nlp` needs a `word_aligner`. `target_lang` picks the target's tokenizer and defaults to the
    aligner's. Malformed markup raises a ValueError that gives the line and the column.
    """
    for name, value in (("source_markup", source_markup), ("target_text", target_text)):
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a string, not {type(value).__name__}.")
    aligner = _aligner(nlp)
    text, elements = parse(source_markup)
    if len(elements) == 1:
        return escape(target_text, quote=False)
    lang = target_lang or aligner.target_lang or nlp.lang
    cuts = [edge for element in elements for edge in (element.start, element.end)]
    source = Words(text, nlp.make_doc, cuts)
    target = Words(target_text, (nlp if lang == nlp.lang else _blank(lang)).make_doc)
    links = WordAlignment()
    if source.words and target.words:
        [links] = aligner.align_words([(source.words, target.words)])
    return _write(target_text, elements[0], Layout(source, target, links).arrange(elements))


def _aligner(nlp: Language) -> Any:
    for name, component in nlp.components:
        if nlp.get_pipe_meta(name).factory == "word_aligner":
            return component
    raise ValueError('The pipeline has no aligner: call nlp.add_pipe("word_aligner") first.')


@cache
def _blank(lang: str) -> Language:
    return spacy.blank(lang)


def _write(text: str, root: Element, places: dict[Element, tuple[int, int]]) -> str:
    pieces = []
    position = 0
    waiting = [(root, True)]
    while waiting:
        element, opens = waiting.pop()
        edge = places[element][0 if opens else 1]
        pieces.append(escape(text[position:edge], quote=False))
        pieces.append(element.opening if opens else element.closing)
        position = edge
        if opens:
            waiting.append((element, False))
            children = sorted(element.children, key=places.__getitem__)
            waiting += [(child, True) for child in reversed(children)]
    return "".join(pieces)
