"""One labelled text, as every dataset reader gives it and every writer takes it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...links import WordAlignment
from ...tokenization.text import Offsets, TokenizedText
from . import tag_schemes
from .tag_schemes import Entity

ENTITIES = "ents"
ROOT = "ROOT"
"""The relation of a root in spaCy."""
ATTRIBUTES = ("pos", "tag", "morph", "dep")


class LabelledSpan(NamedTuple):
    """Characters `start` to `end`. `fields` is the span as its file has it."""

    start: int
    end: int
    label: str
    group: str = ENTITIES
    fields: Any = None


@dataclass
class LabelledText:
    """A sentence, paragraph or document.

    format: the name of the format that it was read from.
    tokens: None for text that has not been tokenised.
    groups: the names of the span groups, even empty ones, with their settings.
    attributes: a value for each token, under "pos", "tag", "morph", "dep" or "head". Heads are
        as in CoNLL-U: they count from 1, and a root has 0.
    sentences: the first token of each sentence, if that is known.
    anchors: other characters that a writer needs in the translation, such as a relation's ends.
    cats, classes: labels of the whole text, with scores or without.
    left_out: why the row is no training example, such as "rejected".
    other_texts: a row's other fields, any of which may be the translation.
    scheme: the tag scheme to write.
    fields: what else its reader found, for the writer of the same format.
    translation, links: those that its own file carries.
    """

    text: str
    place: str
    format: str
    tokens: TokenizedText | None = None
    spans: list[LabelledSpan] = field(default_factory=list)
    groups: dict[str, dict[str, Any]] = field(default_factory=dict)
    attributes: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    sentences: Sequence[int] | None = None
    anchors: dict[Any, Offsets] = field(default_factory=dict)
    cats: Mapping[str, Any] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)
    id: str | None = None
    left_out: str | None = None
    other_texts: Sequence[str] = ()
    scheme: str = "IOB2"
    fields: Any = None
    translation: "LabelledText | None" = None
    links: WordAlignment | None = None

    @classmethod
    def from_words(
        cls, words: Sequence[str], spaces: Sequence[bool] | None, place: str, format: str
    ) -> "LabelledText":
        tokens = TokenizedText.joined(words, spaces)
        return cls(tokens.text, place, format, tokens)

    @property
    def tokenized(self) -> TokenizedText:
        """`tokens`, or the text with none."""
        return self.tokens or TokenizedText(self.text, ())

    def heads(self) -> list[int]:
        """The index of each token's head. A root is its own head, as in spaCy."""
        words, heads = self.tokenized.words, []
        for k, head in enumerate(self.attributes.get("head") or [None] * len(words)):
            if head in (None, ""):
                raise ValueError(
                    f"the word {words[k]!r} has no head, so there is no tree to project"
                )
            if not str(head).isdecimal() or int(head) > len(words) or int(head) == k + 1:
                raise ValueError(
                    f"the head of {words[k]!r} is {head}, which is neither 0 nor another word's "
                    f"number from 1 to {len(words)}"
                )
            heads.append(int(head) - 1 if int(head) else k)
        if heads and not self.attributes.get("dep"):
            raise ValueError("the words have heads, but no relations")
        if heads and all(head != k for k, head in enumerate(heads)):
            raise ValueError("no word has the head 0, so there is no tree to project")
        return heads

    def add_group(self, name: str, entities: Iterable[Entity]) -> None:
        """Add spans that count tokens."""
        self.groups[name] = {}
        self.spans += [
            LabelledSpan(*self.tokenized.offsets_of(range(start, end)), label, name)
            for start, end, label in entities
        ]

    def in_tokens(self, group: str) -> list[LabelledSpan]:
        """A group's spans, counted in tokens. Their edges must be those of tokens."""
        starts = {start: k for k, start in enumerate(self.tokenized.starts)}
        ends = {end: k for k, end in enumerate(self.tokenized.ends, 1)}
        return [
            span._replace(start=starts[span.start], end=ends[span.end])
            for span in self.spans
            if span.group == group
        ]

    def tags(self, group: str) -> list[str]:
        entities = [(span.start, span.end, span.label) for span in self.in_tokens(group)]
        return tag_schemes.encode(entities, self.tokenized.words, self.scheme)


def layer_name(number: int) -> str:
    """The span group of a file's label column, counted from 0."""
    return f"labels_{number + 1}" if number else ENTITIES
