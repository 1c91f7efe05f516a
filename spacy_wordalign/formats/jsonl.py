"""JSON Lines: one object a pair, each side a string or a list of tokens."""

import json
from collections.abc import Iterator
from typing import Any

from ..links import WordAlignment
from .pharaoh import parse_links
from .record import Record, excerpt, locate_words, split_words
from .source import Source

VERSION = 1
_KEY_PAIRS = [("source", "target"), ("src", "tgt"), ("src", "trg"), ("source_text", "target_text")]
_OWN_KEYS = {"version", "links", "possible", "score", "error"} | {
    key.format(side)
    for side in ("source", "target")
    for key in ("{}", "{}_text", "{}_lang", "{}_offsets", "unaligned_{}")
}


def read(source: Source, columns: tuple[str, ...] = ()) -> Iterator[Record]:
    def parse(line: str, place: str) -> Record:
        if not line.strip():
            return Record(place=place)
        try:
            data = json.loads(line)
            if "\\ud" in line.lower():
                json.dumps(data, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise ValueError(
                f"not valid JSON ({error.msg}, column {error.colno}); JSONL has one object a line"
            ) from None
        except RecursionError:
            raise ValueError("the JSON is nested too deeply") from None
        except UnicodeEncodeError:
            raise ValueError("a \\u escape is half of a surrogate pair") from None
        return _record(data, place, columns)

    return source.records(parse)


def render(record: Record) -> str:
    data: dict[str, Any] = {"version": VERSION}
    data.update((key, value) for key, value in record.extra.items() if key not in _OWN_KEYS)
    if not record.links_only:
        data.update(source=record.source, target=record.target)
        for side, words, text, lang in (
            ("source", record.source, record.source_text, record.source_lang),
            ("target", record.target, record.target_text, record.target_lang),
        ):
            data[f"{side}_text"], data[f"{side}_offsets"] = locate_words(words, text)
            if lang:
                data[f"{side}_lang"] = lang
    if (links := record.alignment) is not None:
        data["links"] = [[i, j, round(p, 6)] for i, j, p in links if (i, j) in links.sure]
        if links.possible:
            data["possible"] = sorted(links.possible)
        if not record.links_only:
            data["score"] = round(links.score, 6)
            linked_source, linked_target = {i for i, _, _ in links}, {j for _, j, _ in links}
            data["unaligned_source"] = sorted(set(range(len(record.source))) - linked_source)
            data["unaligned_target"] = sorted(set(range(len(record.target))) - linked_target)
    if record.error:
        data["error"] = record.error
    line = json.dumps(data, ensure_ascii=False)
    for character in "\x85\u2028\u2029":  # other programs end a line at these
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


def _record(data: Any, place: str, columns: tuple[str, ...]) -> Record:
    if not isinstance(data, dict):
        raise ValueError('expected an object with "source" and "target", one a line')
    if data.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise ValueError(
            f"format version {data['version']!r} is not known to this release, which reads "
            f"version {VERSION}; upgrade spacy-wordalign"
        )
    # Hugging Face's translation sets nest the sides: {"translation": {"en": ..., "fr": ...}}.
    sides = data | data["translation"] if isinstance(data.get("translation"), dict) else data
    choices = [columns[:2]] if columns else _KEY_PAIRS
    keys = next((pair for pair in choices if all(key in sides for key in pair)), None)
    alignment = _alignment(data, columns[2] if len(columns) > 2 else "links")
    if keys is None:
        if alignment is not None and not columns and not {"source", "target"} & set(data):
            return Record(alignment=alignment, place=place, links_only=True)
        missing = " and ".join(f'"{key}"' for key in choices[0] if key not in sides)
        raise ValueError(
            f"missing {missing} among the keys {excerpt(', '.join(sides))}; "
            "name the two sides with --columns"
        )
    fields: dict[str, Any] = {}
    for side, key in zip(("source", "target"), keys, strict=True):
        value, text, lang = sides[key], data.get(f"{side}_text"), data.get(f"{side}_lang")
        if isinstance(value, str):
            value, text = split_words(value), value
        elif not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            raise ValueError(f'"{key}" must be a string or a list of strings')
        else:
            text = text if isinstance(text, str) else None
            try:
                locate_words(value, text)
            except ValueError as error:
                raise ValueError(f'{error}; correct or remove "{side}_text"') from None
            fields[f"{side}_tokenized"] = True
        fields.update({side: tuple(value), f"{side}_text": text})
        fields[f"{side}_lang"] = lang if isinstance(lang, str) else None
    extra = {key: value for key, value in data.items() if key not in _OWN_KEYS and key not in keys}
    scored = _pair_score(data) is not None
    return Record(alignment=alignment, place=place, extra=extra, scored=scored, **fields)


def _alignment(data: dict[str, Any], key: str) -> WordAlignment | None:
    if data.get(key) is None:
        return None
    links, possible = _links(data[key], key), _links(data.get("possible") or [], "possible")
    return WordAlignment(
        [link for link in links if (link.source, link.target) in links.sure],
        possible=links.possible | possible.pairs,
        score=_pair_score(data),
    )


def _links(value: Any, key: str) -> WordAlignment:
    if isinstance(value, str):
        return parse_links(value)
    for link in value if isinstance(value, list) else [None]:
        if not (
            isinstance(link, list)
            and len(link) in (2, 3)
            and all(map(_is_index, link[:2]))
            and all(map(_is_score, link[2:]))
        ):
            raise ValueError(
                f'"{key}" must be a list of [source, target] or [source, target, score], with '
                f"indices from 0 and scores up to 1; found {excerpt(json.dumps(link or value))}"
            )
    return WordAlignment([(int(i), int(j), *score) for i, j, *score in value])


def _is_index(value: Any) -> bool:
    """Data frames turn [0, 1, 0.9] into [0.0, 1.0, 0.9]."""
    return type(value) in (int, float) and 0 <= value < 10**9 and value == int(value)


def _is_score(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= 1


def _pair_score(data: dict[str, Any]) -> float | None:
    """In a file with no version, "score" is its owner's and may mean anything."""
    return data["score"] if "version" in data and _is_score(data.get("score")) else None
