"""Parallel text with no links, for a teacher to label."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random

import langcodes

from spacy_wordalign.formats.reading import PairInput
from spacy_wordalign.tokenization import Tokenizer
from spacy_wordalign.training.grids import Words

from ..corpora import catalogues
from ..corpora.fetch import fetch
from . import ntrex

Line = dict[str, Words]
"""One sentence's tokens in several languages, of which one is "eng"."""

# Bulgarian and Hungarian stay unseen. The other variants of English teach nothing.
_LEFT_OUT = {"bul", "hun", "eng-GB", "eng-IN", "eng-US"}
_NTREX_CODES = {"ara": "arb", "zho": "zho-CN"}
# ICU cuts words well enough, and far faster, except in these.
_SPACY = {"eng": "en", "fra": "fr", "ita": "it", "cat": "ca", "jpn": "ja", "zho-CN": "zh"}
_MOST_WORDS = 80


def sentences() -> Iterator[dict[str, str]]:
    """The training lines of NTREX, and TICO-19."""
    files = sorted(fetch("ntrex").glob("newstest2019-*.txt"))
    languages = [file.name.split(".")[1] for file in files]
    for line in ntrex.training_lines():
        yield {language: ntrex.sentences(language)[line] for language in languages}
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    for file in sorted(fetch("tico-19").glob("all.en-*.tmx.zip")):
        language = _code(file.name.split(".")[1].removeprefix("en-"))
        for record in PairInput(str(file)).read_unchecked():
            english, other = record.source_text or "", record.target_text or ""
            lines[english].update({"eng": english, language: other})
    yield from lines.values()


def interface() -> Iterator[dict[str, str]]:
    """Titles, menus and messages."""
    lines: dict[str, dict[str, str]] = defaultdict(dict)
    for project in ("django", "wagtail"):
        for locale, strings in catalogues.translations(project).items():
            for english, other in strings.items():
                lines[english].setdefault(_code(locale), other)
    return ({"eng": english} | others for english, others in lines.items())


def sample(texts: Iterator[dict[str, str]], count: int, main: set[str]) -> list[Line]:
    """About `count` translations, with more of the `main` languages and most of the hardest two."""
    random, whole = Random(0), list(texts)

    def weight(language: str) -> int:
        if language in _LEFT_OUT or language == "eng":
            return 0
        return 10 if language in ("jpn", "zho-CN") else 4 if language in main else 1

    share = count / sum(weight(language) for line in whole for language in line)
    lines = []
    for line in whole:
        kept = ["eng", *(x for x in line if random.random() < share * weight(x))]
        # Tokenizers disagree, so a language that spaCy cuts gets ICU's words half of the time.
        tags = [
            _SPACY.get(x, "und") if x == "eng" or random.random() < 0.5 else "und" for x in kept
        ]
        words = {x: _tokenizer(tag)(line[x]) for x, tag in zip(kept, tags, strict=True)}
        words = {x: tokens for x, tokens in words.items() if 0 < len(tokens) <= _MOST_WORDS}
        if "eng" in words and len(words) > 1:
            lines.append(words)
    return lines


@cache
def _tokenizer(tag: str) -> Tokenizer:
    return Tokenizer(tag, quiet=True)


@cache
def _code(tag: str) -> str:
    language = tag.replace("_", "-").replace("@", "-").split("-")[0]
    code = langcodes.get(language, normalize=False).to_alpha3() if len(language) == 2 else language
    return _NTREX_CODES.get(code, code)
