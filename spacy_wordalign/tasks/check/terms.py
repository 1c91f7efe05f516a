"""Terms of a glossary whose linked words are not an approved translation."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from ...formats.glossary import Languages, read_glossary
from ...tokenization.scripts import UNSPACED, UNSPACED_SCRIPTS
from ...tokenization.text import Offsets
from .fault import Fault
from .linked_text import LinkedText

Terms = str | os.PathLike[str] | Mapping[str, str | Sequence[str]]

# In a script without spaces each character counts as a word, so no tokenizer can hide a term.
_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]|[\w--[{UNSPACED_SCRIPTS}]]+", regex.VERSION1)
_VERB_ENDING = regex.compile(r"(?<=[\p{Han}\p{Katakana}ー])\p{Hiragana}+$|(?<=\p{Hangul})하?다$")
_HANGUL = regex.compile(r"\p{Hangul}")
_DICTIONARIES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
_STEM = 4  # letters that a word needs for it to be recognised inside another


class _Term(NamedTuple):
    words: list[str]
    approved: Sequence[str]


class Glossary:
    """A file is read once for each pair of languages that the texts have."""

    def __init__(self, terms: Terms) -> None:
        try:
            import simplemma  # noqa: F401
        except ImportError:
            raise ImportError("A glossary needs pip install 'spacy-wordalign[check]'.") from None
        self._terms = terms
        self._indices: dict[Languages, dict[str, list[_Term]]] = {}

    def faults(self, source: LinkedText, target: LinkedText) -> Iterator[Fault]:
        for offsets, approved in self._occurrences(source, self._index(source, target)):
            linked = source.linked(*offsets)
            if not any(_translates(target, linked, term) for term in approved):
                words = [k for k in sorted(linked) if target.lengths[k]]
                used = target.offsets_of(range(words[0], words[-1] + 1)) if words else None
                message = f"the glossary has {' or '.join(dict.fromkeys(approved))}"
                yield Fault("term", offsets, used, 0.9 if used else 0.7, message)

    def _index(self, source: LinkedText, target: LinkedText) -> dict[str, list[_Term]]:
        """The terms, by each form of their first word."""
        langs = source.lang, target.lang
        if langs not in self._indices:
            terms = self._terms
            terms = terms if isinstance(terms, Mapping) else read_glossary(terms, langs)
            index = defaultdict(list)
            for term, approved in terms.items():
                words = _words(term)
                for form in _forms(words[0], source.lang) if words else ():
                    listed = [approved] if isinstance(approved, str) else approved
                    index[form].append(_Term(words, listed))
            self._indices[langs] = dict(index)
        return self._indices[langs]

    @staticmethod
    def _occurrences(
        side: LinkedText, index: dict[str, list[_Term]]
    ) -> Iterator[tuple[Offsets, list[str]]]:
        """The longest term wins, so that "hard disk" is not checked as "disk" too."""
        words, k = list(_WORD.finditer(side.prose)), 0
        while k < len(words):
            found = [
                term
                for form in sorted(_source_forms(words[k][0], side.lang))
                for term in index.get(form, ())
                if len(run := words[k : k + len(term.words)]) == len(term.words)
                and all(_is_form(a, b[0], side.lang) for a, b in zip(term.words, run, strict=True))
                and not regex.search(
                    r"[^\s\w'’/\p{Pd}]", side.prose[run[0].end() : run[-1].start()]
                )
            ]
            length = max((len(term.words) for term in found), default=1)
            if found:
                approved = [x for term in found if len(term.words) == length for x in term.approved]
                yield (words[k].start(), words[k + length - 1].end()), approved
            k += length


def _translates(target: LinkedText, linked: set[int], approved: str) -> bool:
    """Whether the approved term is at the linked words, or at words that translate nothing else."""
    words, wanted = list(_WORD.finditer(target.prose)), _words(approved)
    for first in range(len(words) if wanted else 0):
        if last := _match(wanted, words, first, target.lang):
            run = target.run(words[first].start(), last.end())
            if not linked.isdisjoint(run) or not any(target.links[k] for k in run):
                return True
    # A separable verb, as in "melden Sie sich an", or a compound that is written apart.
    parts = [target.words[k] for k in sorted(linked)]
    joined = ["".join(parts), *(a + b for a in parts[1:] for b in parts[:1])] if parts else []
    return any(_is_inside("".join(wanted), word, target.lang) for word in joined)


def _match(
    wanted: list[str], words: list[regex.Match[str]], k: int, lang: str | None
) -> regex.Match[str] | None:
    """The last word of the term if it starts at word `k`. An article may come between two."""
    for position, word in enumerate(wanted):
        reach = 2 if position and not UNSPACED.match(word) else 1
        hits = (
            j for j in range(k, min(k + reach, len(words))) if _is_inside(word, words[j][0], lang)
        )
        if not (k := next(hits, -1) + 1):
            return None
    return words[k - 1]


def _words(term: str) -> list[str]:
    return _WORD.findall(_VERB_ENDING.sub("", term.strip()))


def _is_form(term: str, word: str, lang: str | None) -> bool:
    """An abbreviation, such as "IT", is a term only in capitals."""
    if term.isupper() and len(term) > 1:
        return word in (term, f"{term}s")
    return not _forms(term, lang).isdisjoint(_source_forms(word, lang))


def _source_forms(word: str, lang: str | None) -> frozenset[str]:
    """Where no dictionary knows the word, it may be a term with an ending."""
    forms = _forms(word, lang)
    if _lemmas(word, lang):
        return forms
    least = 2 if _HANGUL.match(word) else _STEM
    endings = (1, 2) if lang == "en" else (1, 2, 3)
    return forms | {x[:-n] for x in forms for n in endings if len(x) - n >= least}


def _is_inside(term: str, word: str, lang: str | None) -> bool:
    """Whether the word is a form of the term, or a compound with it."""
    forms, written = _forms(term, lang), _folded(term)
    if not forms.isdisjoint(_forms(word, lang)):
        return True
    if not (_lemmas(term, lang) and _lemmas(word, lang)):
        written = written[: max(_STEM, len(written) - 2)]  # an ending may replace the term's own
    least = _STEM if written.isascii() else 2 if _HANGUL.match(term) else _STEM - 1
    return len(written) >= least and any(written in form for form in _forms(word, lang))


@lru_cache(maxsize=65536)
def _forms(word: str, lang: str | None) -> frozenset[str]:
    return frozenset(map(_folded, (word, *_lemmas(word, lang))))


@lru_cache(maxsize=65536)
def _lemmas(word: str, lang: str | None) -> tuple[str, ...]:
    from simplemma import is_known, lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _DICTIONARIES.get(lang or "", lang or "")
    if code not in SUPPORTED_LANGUAGES:
        return ()
    return tuple(lemmatize(x, code) for x in {word, word.lower()} if is_known(x, code))


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("ё", "е")
