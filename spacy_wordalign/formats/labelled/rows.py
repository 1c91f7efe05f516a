"""A JSON row of any kind: which kind it is, which field holds its text, and whether it counts."""

from collections.abc import Sequence
from typing import Any

from ..record import excerpt
from . import label_studio, squad
from .character_spans import SpanReader
from .offsets import whole_number
from .text import LabelledText
from .token_tags import WORD_KEYS, TagReader

_ID_KEYS = ("id", "ID", "Id", "_id", "uid", "uuid", "guid", "sent_id")
_TRANSLATION_KEYS = ("translation", "translated", "translated_text", "target_text")
_REFUSALS = {"reject": "rejected", "ignore": "ignored"}
_Object = dict[str, Any]


class RowReader:
    """Reads the rows of one labelled file.

    field: the key of the text, if the user named it.
    tag_names: the tags that the numbers in `ner_tags` stand for.
    translations: reads the translation that each row holds, if there is no file of them.
    """

    def __init__(
        self,
        field: str | None = None,
        tag_names: Sequence[str] = (),
        translations: "TranslationReader | None" = None,
    ) -> None:
        self._field, self._translations = field, translations
        self._tags, self._spans = TagReader(tag_names), SpanReader()

    def __call__(self, row: _Object, place: str, kind: str) -> LabelledText:
        data = _data(row)
        translation = None
        if self._translations and (key := self._translations.key(data)):
            translation = self._translations(row, place, kind)
            data.pop(key, None)  # it becomes the text
        if data is not row:
            text = label_studio.read(row, self._text_key(data), place)
        elif _is_question(row):
            text = squad.from_row(row, place, labels=True)
        elif refusal := _refusal(row):
            text = LabelledText("", place, "hf" if _has_token_tags(row) else "spans")
            text.left_out = refusal
        elif kind != "spans" and not self._field and _has_token_tags(row):
            text = self._tags(row, place, labels=True)
        else:
            text = self._spans(row, self._text_key(row), place)
        text.id, text.translation = _id(row), translation
        if isinstance(row.get("cats"), dict):
            text.cats = row["cats"]
        for value in map(row.get, ("cats", "accept", "label")):
            names = value if isinstance(value, list) else [value]
            text.classes += [str(name) for name in names if isinstance(name, str | int)]
        return text

    def _text_key(self, data: _Object) -> str:
        key = self._field or "text"
        if key not in data:
            raise ValueError(_no_text(data, self._field, "--columns FIELD"))
        if not isinstance(data[key], str):
            raise ValueError(f'"{key}" must be a string')
        return key


class TranslationReader:
    """Reads the texts of rows, and no labels. The first row shows which field holds them."""

    def __init__(self, field: str | None = None, lang: str | None = None) -> None:
        self._field, self._lang, self._is_first = field, lang, True
        self._tags = TagReader(())

    def key(self, data: _Object) -> str | None:
        """The field that was named, or whose own name says that it is the translation."""
        if self._is_first and not self._field:
            forms = ("{}", "text_{}", "{}_text", "translation_{}") if self._lang else ()
            # Indonesian's tag is also the name of a row's id.
            in_lang = {form.format(self._lang).lower() for form in forms} - {"id"}
            found = [key for key in data if key.lower() in in_lang]
            found = found or [key for key in data if key.lower() in _TRANSLATION_KEYS]
            if len(found) > 1:
                raise ValueError(
                    f"{' and '.join(found)} may each be the translation; "
                    f"name one, as in --columns text,{found[0]}"
                )
            self._field = next(iter(found), None)
        self._is_first = False
        return self._field

    def __call__(self, row: _Object, place: str, kind: str) -> LabelledText:
        data = _data(row)
        if (key := self.key(data)) is None and _is_question(data):
            text = squad.from_row(data, place, labels=False)
        elif key is None and _has_token_tags(data):
            text = self._tags(data, place, labels=False)
        else:
            value = data.get(key or "text")
            if isinstance(value, dict):  # Hugging Face's {"translation": {"en": ..., "es": ...}}
                if self._lang not in value:
                    raise ValueError(f"choose among {', '.join(value)} with --target-lang")
                value = value[self._lang]
            if isinstance(value, list):
                text = self._tags({"tokens": value}, place, labels=False)
            elif isinstance(value, str):
                text = LabelledText(value, place, "spans")
            elif _refusal(row):
                text = LabelledText("", place, "spans")
            elif (key or "text") in data:
                raise ValueError(f'"{key or "text"}" must be a string')
            else:
                raise ValueError(_no_text(data, key, "--columns text,FIELD"))
        text.id, text.left_out = _id(row), _REFUSALS.get(str(row.get("answer")))
        text.other_texts = [] if key else [x for x in _text_fields(data) if x != "text"]
        return text


def _data(row: _Object) -> _Object:
    return row["data"] if label_studio.is_task(row) and "text" not in row else row


def _id(row: _Object) -> str | None:
    """A Label Studio task has an id of its own, beside the one that its data came with."""
    found = (part.get(key) for part in (_data(row), row) for key in _ID_KEYS)
    value = next((value for value in found if value not in (None, "")), None)
    return None if value is None else value if isinstance(value, str) else str(whole_number(value))


def _refusal(row: _Object) -> str | None:
    """Prodigy saves the rows that were turned down, and Label Studio those that nobody saw."""
    if row.get("annotation_id", "no such key") is None:
        return "unannotated"
    return _REFUSALS.get(str(row.get("answer")).lower())


def _text_fields(data: _Object) -> list[str]:
    """The keys of strings that may be a text, and are not a row's bookkeeping."""
    others = (*_ID_KEYS, "answer", "label", "created_at", "updated_at")
    strings = (key for key, value in data.items() if isinstance(value, str))
    return [key for key in strings if key not in others and not key.startswith("_")]


def _no_text(data: _Object, field: str | None, option: str) -> str:
    wanted = f'"{field}"' if field else '"tokens", "text" or "context"'
    keys = excerpt(", ".join(data))
    return f"expected {wanted} among the keys {keys}; name the text's field with {option}"


def _is_question(row: _Object) -> bool:
    return "context" in row and ("question" in row or not {"text", *WORD_KEYS} & row.keys())


def _has_token_tags(row: _Object) -> bool:
    """Prodigy's rows have `tokens` too, beside their text and its character spans."""
    words = next((row[key] for key in WORD_KEYS if key in row), None)
    if "text" not in row or "ner_tags" in row:
        return words is not None
    are_strings = isinstance(words, list) and all(isinstance(word, str) for word in words)
    return are_strings and not {"spans", "entities"} & row.keys()
