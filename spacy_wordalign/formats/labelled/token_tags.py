"""Hugging Face's token classification rows: `{"tokens": [...], "ner_tags": [...]}`."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...errors import InputWarning
from ..record import excerpt
from . import tag_schemes
from .offsets import whole_number
from .text import ENTITIES, LabelledText

WORD_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "tags", "labels")
_ATTRIBUTE_KEYS = {
    "pos": ("upos", "pos_tags", "pos"),
    "tag": ("xpos", "pos_tags"),
    "morph": ("feats",),
    "dep": ("deprel", "deprels"),
    "head": ("head", "heads"),
}


class Row(NamedTuple):
    """`numbers` gives each tag's number, if the file has numbers."""

    data: dict[str, Any]
    numbers: Mapping[str, int] | None


class TagReader:
    """`names` are the tags that the numbers 0, 1, 2... stand for.

    Without them, 0 is O, an odd number begins a span, and the next number continues it.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._names = dict(enumerate(names))
        self._named = bool(names)
        self._numbers = {name: number for number, name in enumerate(names)}

    def __call__(self, data: dict[str, Any], place: str, *, labels: bool) -> LabelledText:
        words = data[_key(data, WORD_KEYS)]
        if not isinstance(words, list) or not all(isinstance(w, str) and w for w in words):
            raise ValueError("the tokens must be a list of strings, none of them empty")
        text = LabelledText.from_words(words, None, place, "hf")
        text.fields = Row(data, None)
        if not labels:
            return text
        text.attributes = {
            name: _values(data, key, words)
            for name, keys in _ATTRIBUTE_KEYS.items()
            if isinstance(data.get(key := _key(data, keys)), list)
        }
        if (key := _key(data, _TAG_KEYS)) in data:
            tags = list(map(whole_number, _values(data, key, words)))
            if all(type(tag) is int for tag in tags):
                tags = self._name(tags, place)
                text.fields = Row(data, self._numbers)
            else:
                _check_tags(tags, key)
            text.scheme = tag_schemes.scheme_of(self._numbers if text.fields.numbers else tags)
            text.add_group(ENTITIES, tag_schemes.decode(tags))
        return text

    def _name(self, numbers: list[int], place: str) -> list[str]:
        if not self._named:
            self._assume_names(numbers, place)
        if unknown := set(numbers) - self._names.keys():
            raise ValueError(
                f"the tag {min(unknown)} has no name: --labels must list the tags of 0, 1, 2..."
            )
        return [self._names[number] for number in numbers]

    def _assume_names(self, numbers: list[int], place: str) -> None:
        for before, number in zip([0, *numbers], numbers, strict=False):
            if number < 0 or (number and number % 2 == 0 and before not in (number - 1, number)):
                raise ValueError(
                    f"the tag {number} neither begins a span nor continues one, if 0 is O and odd "
                    "numbers are B- tags; name the tags in order, as in --labels O,B-PER,I-PER"
                )
        if numbers and not self._names:
            warnings.warn(
                f"{place}: the tags are numbers, and are read as 0 = O, 1 = B-1, 2 = I-1, "
                "3 = B-3 and so on. To name them, use --labels O,B-PER,I-PER,...",
                InputWarning,
                stacklevel=2,
            )
        for begin in {number for number in numbers if number % 2}:
            self._names |= {begin: f"B-{begin}", begin + 1: f"I-{begin}"}
        self._names |= {0: "O"} if numbers else {}
        self._numbers.update((name, number) for number, name in self._names.items())


def to_row(text: LabelledText, original: LabelledText) -> dict[str, Any]:
    data, numbers = original.fields if original.format == "hf" else Row({}, None)
    row: dict[str, Any] = {_key(data, WORD_KEYS): text.tokenized.words}
    for group in text.groups:
        tags = text.tags(group)
        if numbers and (missing := set(tags) - numbers.keys()):
            raise ValueError(f"the translation needs the tag {min(missing)}, which --labels lacks")
        key = _key(data, _TAG_KEYS) if group == ENTITIES else group
        row[key] = [numbers[tag] for tag in tags] if numbers else tags
    for name, values in text.attributes.items():
        row[_key(data, _ATTRIBUTE_KEYS[name])] = values
    return row


def stale_keys(original: LabelledText) -> set[str]:
    """The keys that describe the source's tokens."""
    known = {"spans", "entities", "relations", "ner_tags"}
    known.update(*_ATTRIBUTE_KEYS.values())
    return {
        key
        for key, value in original.fields.data.items()
        if key in known and isinstance(value, list)
    }


def _key(data: Mapping[str, Any], keys: Sequence[str]) -> str:
    return next((key for key in keys if key in data), keys[0])


def _values(data: Mapping[str, Any], key: str, words: Sequence[str]) -> list[Any]:
    if not isinstance(data[key], list) or len(data[key]) != len(words):
        raise ValueError(f'"{key}" must be a list with a value for each of the {len(words)} tokens')
    return list(data[key])


def _check_tags(tags: list[Any], key: str) -> None:
    """Entity tags may all lack a prefix. Under another key, such tags may be anything."""
    are_names = all(isinstance(tag, str) and tag for tag in tags)
    if are_names and key.startswith("ner") and tag_schemes.scheme_of(tags) == "IO":
        return
    for tag in tags:
        if not isinstance(tag, str) or not tag_schemes.TAG.fullmatch(tag):
            raise ValueError(f'{excerpt(str(tag))} in "{key}" is not a tag such as O or B-PER')
