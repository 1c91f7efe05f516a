"""JSON Lines: one object a pair, each side a string or a list of tokens."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ..links import WordAlignment, coverage
from ..tokenization.text import TokenizedText
from .json_lines import json_line, parse_json
from .lines.pharaoh import parse_links
from .record import Record, excerpt, renamed_apart, split_words
from .source import Source
from .tables.column_names import is_language, plain

VERSION = 2
"""Version 2 added the words' scores and the sides' coverage."""
_KEY_PAIRS = [
    ("source", "target"),
    ("src", "tgt"),
    ("src", "trg"),
    ("source_text", "target_text"),
    ("src_text", "tgt_text"),
    ("input", "output"),
    ("text", "translation"),
    ("sentence1", "sentence2"),
]
_SIDES = ("source", "target")
# Worked out again whenever a pair is written.
_DERIVED_KEYS = {"source_offsets", "target_offsets", "unaligned_source", "unaligned_target"}
_SCORE_KEYS = ("source_scores", "target_scores")
_VERSION_2_KEYS = {*_SCORE_KEYS, "source_coverage", "target_coverage"}
# These would change how the line is read. `score` and `error` are the input's if they are free.
_RESERVED_KEYS = _DERIVED_KEYS | {
    "version",
    "links",
    "possible",
    *_SIDES,
    *_VERSION_2_KEYS,
    "source_text",
    "target_text",
}


def read(source: Source, columns: Sequence[str] = ()) -> Iterator[Record]:
    def parse(line: str, place: str) -> Record:
        if not line.strip():
            return Record(place=place)
        return _record(parse_json(line), place, columns)

    return source.records(parse)


def render(record: Record) -> str:
    data: dict[str, Any] = {}
    if not record.links_only:
        data.update(source=record.source, target=record.target)
        for side, text in zip(("source", "target"), record.located(), strict=True):
            data[f"{side}_text"], data[f"{side}_offsets"] = text.text, text.offsets
            if text.lang:
                data[f"{side}_lang"] = text.lang
    if (links := record.alignment) is not None:
        triples, possible = links.triples, links.possible
        data["links"] = [[i, j, round(p, 6)] for i, j, p in triples if (i, j) not in possible]
        if links.possible:
            data["possible"] = sorted(links.possible)
        if not record.links_only:
            data["score"] = round(links.score, 6)
            for side, words, exact in (
                ("source", record.source, links.source_scores),
                ("target", record.target, links.target_scores),
            ):
                scores = [round(score * 1e6) / 1e6 for score in exact]  # faster than round(x, 6)
                if links.word_scores:  # otherwise they follow from the links, which users edit
                    data[f"{side}_scores"] = scores
                data[f"{side}_coverage"] = round(coverage(scores, words), 6)
            linked_source, linked_target = {i for i, _, _ in triples}, {j for _, j, _ in triples}
            data["unaligned_source"] = sorted(set(range(len(record.source))) - linked_source)
            data["unaligned_target"] = sorted(set(range(len(record.target))) - linked_target)
    if record.error:
        data["error"] = record.error
    extra = record.extra
    if links is not None and not record.marked and isinstance(extra.get("checked"), bool):
        extra = renamed_apart(extra, {"checked"})  # it would be read as the editor's mark
    extra = renamed_apart(extra, _RESERVED_KEYS | data.keys()) if extra else {}
    return json_line({"version": VERSION} | extra | data)


def _record(data: Any, place: str, columns: Sequence[str]) -> Record:
    if not isinstance(data, dict):
        raise ValueError('expected an object with "source" and "target", one a line')
    # Hugging Face's translation sets nest the sides: {"translation": {"en": ..., "fr": ...}}.
    sides = data | data["translation"] if isinstance(data.get("translation"), dict) else data
    keys = _side_keys(sides, columns)
    version = _version(data, keys)
    links_key = columns[2] if len(columns) > 2 else "links"
    if len(columns) > 2 and links_key not in data:
        raise ValueError(f'missing "{links_key}" among the keys {excerpt(", ".join(data))}')
    alignment = _alignment(data, links_key, version)
    scored = alignment is not None and _pair_score(data, version) is not None
    used = {*keys, links_key, *_DERIVED_KEYS, *(_VERSION_2_KEYS if version >= 2 else ())}
    is_skipped = version and not any(sides[key] for key in keys)
    meant = {
        "possible": alignment is not None,
        "score": scored,
        "version": version,
        "error": is_skipped,
    }
    used.update(key for key, is_meant in meant.items() if is_meant)
    fields: dict[str, Any] = {}
    if not keys:
        if alignment is None or columns or set(_SIDES) & set(data):
            missing = " and ".join(f'"{key}"' for key in columns[:2] or _SIDES if key not in sides)
            raise ValueError(
                f"missing {missing} among the keys {excerpt(', '.join(sides))}; "
                "name the two sides with --columns"
            )
        fields["links_only"] = True
    for side, key in zip(_SIDES, keys, strict=False):
        value, text, lang = sides[key], data.get(f"{side}_text"), data.get(f"{side}_lang")
        if isinstance(value, str):
            value, text = split_words(value), value
        elif not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            raise ValueError(f'"{key}" must be a string or a list of strings')
        else:
            text = text if isinstance(text, str) else None
            try:
                TokenizedText.from_words(value, text)
            except ValueError as error:
                raise ValueError(f'{error}; correct or remove "{side}_text"') from None
            fields[f"{side}_tokenized"] = True
        fields.update({side: tuple(value), f"{side}_text": text})
        fields[f"{side}_lang"] = lang if isinstance(lang, str) else None
        used.update(key for key in (f"{side}_text", f"{side}_lang") if data.get(key) == fields[key])
    extra = {key: value for key, value in data.items() if key not in used}
    marked = version > 0 and alignment is not None and isinstance(extra.get("checked"), bool)
    fields.update(scored=scored, marked=marked)
    return Record(alignment=alignment, place=place, extra=extra, **fields)


def _side_keys(data: dict[str, Any], columns: Sequence[str]) -> tuple[str, ...]:
    """The keys of the source and the target, if the object has them."""
    if columns:
        return tuple(columns[:2]) if all(key in data for key in columns[:2]) else ()
    spelled = {key.strip().lower(): key for key in data} | {key: key for key in data}
    found = [(spelled[a], spelled[b]) for a, b in _KEY_PAIRS if a in spelled and b in spelled]
    if found[1:] and all(isinstance(data[key], str) for key in found[0]):
        letters = ["".join(data[key].split()) for key in found[0]]
        for other in found[1:]:
            texts = [data[key] for key in other if isinstance(data[key], str)]
            if len(texts) == 2 and ["".join(text.split()) for text in texts] != letters:
                raise ValueError(
                    f"the pair could be {' with '.join(found[0])}, or {' with '.join(other)}; "
                    "name the two sides with --columns"
                )
    values = [data[key] for key in found[0]] if found else [None]
    if all(
        isinstance(value, str) and len(value) < 8 and is_language(plain(value)) for value in values
    ):
        texts = [key for key, value in data.items() if isinstance(value, str) and " " in value]
        if len(texts) > 1:
            raise ValueError(
                f"{' and '.join(found[0])} hold languages; name the two sides with --columns"
            )
    return found[0] if found else ()


def _version(data: dict[str, Any], keys: tuple[str, ...]) -> int:
    """0 if the line has none of ours. A number past 1 is ours only on a line shaped like ours."""
    version: Any = data.get("version")
    has_tokens = not keys or isinstance(data.get(keys[0]), list)
    shaped = "source_offsets" in data or (has_tokens and "links" in data)
    if version in (1, "1") or (shaped and version in (VERSION, str(VERSION))):
        return int(version)
    if shaped and type(version) is int and version > VERSION:
        raise ValueError(
            f"format version {version} is not known to this release, which reads up to "
            f'{VERSION}; upgrade spacy-wordalign, or rename the key "version" if it is your own'
        )
    return 0


def _alignment(data: dict[str, Any], key: str, version: int) -> WordAlignment | None:
    if data.get(key) is None:
        return None
    links, possible = _links(data[key], key), _links(data.get("possible") or [], "possible")
    return WordAlignment(
        [link for link in links.triples if link[:2] not in links.possible],
        possible=links.possible | possible.pairs,
        score=_pair_score(data, version),
        word_scores=_word_scores(data) if version >= 2 and key == "links" else None,
    )


def _word_scores(data: dict[str, Any]) -> list[Any] | None:
    sides = [data.get(key) for key in _SCORE_KEYS]
    if sides == [None, None]:
        return None
    for key, scores in zip(_SCORE_KEYS, sides, strict=True):
        if not isinstance(scores, list) or not all(map(_is_score, scores)):
            raise ValueError(
                f'"{key}" must be a list with a number from 0 to 1 for each token; '
                f"found {excerpt(json.dumps(scores))}"
            )
    return sides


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


def _pair_score(data: dict[str, Any], version: int) -> float | None:
    """In a file without our version, "score" is its owner's and may mean anything."""
    return data["score"] if version and _is_score(data.get("score")) else None
