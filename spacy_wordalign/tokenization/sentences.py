"""Which tokens start a sentence, in raw text and in text that is already tokens."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from statistics import median
from typing import TYPE_CHECKING

import regex

from .icu import sentence_offsets
from .scripts import SPACE_ENDS_A_PHRASE
from .text import Offsets, TokenizedText

if TYPE_CHECKING:
    from spacy.tokens import Doc

_ENDING = regex.compile(r"[\p{Terminal_Punctuation}\p{Pe}…]+")
_QUOTE = regex.compile(r"[\p{Quotation_Mark}--’]|''|``", regex.VERSION1)
_FINISHED = regex.compile(r"[\p{Sentence_Terminal}…;:][\p{P}\s]*$")
_GOES_ON = regex.compile(r"\s*[\p{Ll}\p{Lo}]")
_WRAP_WIDTHS = range(25, 200)
_LONGEST_LINE = 300
_SENTENCES_A_LINE = 1.35  # ICU also breaks at abbreviations that it does not know


def starts_in_doc(doc: "Doc") -> list[int]:
    """A Doc's own boundaries, or ICU's. Whitespace alone is no sentence."""
    if doc.has_annotation("SENT_START"):
        starts = [sentence.start for sentence in doc.sents]
    elif all(token.whitespace_ for token in doc[:-1]):  # made from a list of words
        starts = starts_among_tokens([token.text for token in doc])
    else:
        text = TokenizedText.from_doc(doc)
        starts = starts_in_text(text.text, text.offsets, text.lang or "und")
    visible = [
        a for a, b in pairwise([*starts, len(doc)]) if not all(x.text.isspace() for x in doc[a:b])
    ]
    return [0, *visible[1:]]


def starts_in_text(
    text: str, words: Sequence[Offsets], lang: str, *, lines: bool = False
) -> list[int]:
    """Indices into `words`. With `lines`, each line is one sentence."""
    if lines:
        places = [0, *(match.end() for match in regex.finditer("\n", text))]
    else:
        places = [start for start, _ in sentence_offsets(_unwrapped(text), lang)]
        if 2 * len(SPACE_ENDS_A_PHRASE.findall(text)) > len(text):
            places += [match.end() for match in regex.finditer(r"\s+", text)]
    firsts = [start for start, _ in words]
    found = {0} | {k for x in places if (k := bisect_left(firsts, x)) and words[k - 1][1] <= x}
    return sorted(found - {len(words)})


def has_sentence_a_line(text: str, lang: str) -> bool:
    """Whether the lines are sentences, and neither paragraphs nor the lines of wrapped text."""
    every = text.strip().split("\n")
    lines = [line for line in every if line.strip()]
    return (
        len(lines) > max(1, 2 * (len(every) - len(lines)))
        and sum(map(len, lines)) <= _LONGEST_LINE * len(lines)
        and _unwrapped(text) == text
        and len(sentence_offsets(text, lang)) <= _SENTENCES_A_LINE * len(lines)
    )


def starts_among_tokens(tokens: Sequence[str]) -> list[int]:
    """For tokens whose spacing and language are not known."""
    parts = _as_written(tokens)
    ends = list(accumulate(map(len, parts)))
    starts = (bisect_left(ends, start + 1) for start, _ in sentence_offsets("".join(parts), "en"))
    # ICU ends a sentence inside `"Why?" he asked`.
    return [
        k for k in starts if not (k and _QUOTE.fullmatch(tokens[k - 1]) and tokens[k].islower())
    ]


def _unwrapped(text: str) -> str:
    """If the long lines run to one width and often stop in mid-sentence, they are joined.

    Short lines, as of a dialogue or a list, say nothing either way.
    """
    lines = text.split("\n")
    inner = {k for k, both in enumerate(pairwise(lines)) if all(map(str.strip, both))}
    broken = [
        len(lines[k])
        for k in inner
        if len(lines[k]) in _WRAP_WIDTHS
        and not _FINISHED.search(lines[k][-8:])
        and _GOES_ON.match(lines[k + 1])
    ]
    if not broken:
        return text
    width = median(broken)
    full = {k for k in inner if len(lines[k]) >= 0.75 * width}
    overlong = sum(len(line) > 1.25 * width and "://" not in line for line in lines)
    uneven = overlong + sum(not 0.75 * width <= length <= 1.25 * width for length in broken)
    if 3 * len(broken) < len(full) or 5 * uneven > len(broken):
        return text
    joined = (x.replace("\r", " ") + " " if k in full else x + "\n" for k, x in enumerate(lines))
    return "".join(joined)[:-1]


def _as_written(tokens: Sequence[str]) -> list[str]:
    """Each token with the space before it, in the form that ICU's rules expect."""
    stops_stand_alone = "." in tokens
    parts = []
    quoted = False
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        attached = bool(_ENDING.fullmatch(token))
        if _QUOTE.fullmatch(token):
            quoted = _opens(before, after, quoted)
            attached = not quoted
        elif token.isspace() and token.count("\n") == 1 and after[:1].islower():
            token = " "  # a wrapped line
        elif stops_stand_alone and token[:1].isalnum():
            # The tokenizer has told full stops from abbreviations, so what follows a stop
            # starts a sentence, even if it is a number or in lower case.
            token = "A" * (before == "." and not token[0].isupper()) + token.rstrip(".")
        parts.append(token if attached else f" {token}")
    return parts


def _opens(before: str, after: str, quoted: bool) -> bool:
    """Whether a quotation mark opens. They take turns, unless the neighbours say otherwise."""
    if before == ":" or (before[-1:].isalnum() and after[:1].isupper()):
        return True
    closes = _ENDING.fullmatch(after) or (_ENDING.fullmatch(before) and after[:1].islower())
    return not (quoted or closes or _QUOTE.fullmatch(after))
