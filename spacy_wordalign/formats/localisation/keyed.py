"""Two files of strings by key, as JSON, YAML or Java's .properties, which are paired by key."""

import json
import re
import warnings
from collections.abc import Iterator
from typing import Any

import javaproperties
import langcodes
import yaml

from ...errors import InputError, InputWarning
from ..record import Record
from ..source import Source
from .declared import warn_if_other_languages, whole_file

Strings = dict[str, Any]
"""The leaves of a file by their keys, with a point between the levels."""

_PLURAL_FORM = re.compile(r"(?<=[._])(?:zero|one|two|few|many)$")
# Browser extensions and FormatJS keep each string in an object, beside notes for translators.
_MESSAGE_FIELDS = {"message", "defaultMessage"}
_NOTE_FIELDS = {"description", "placeholders"}
_ALIASING = 10  # the most values that a YAML file may stand for, for each of its characters
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_YAML_VALUE = re.compile(r"(?P<null>~|null|)|true|false|-?\d+(?:\.\d+)?")


class _Object(list[tuple[str, Any]]):
    """The keys and values of one level, in the file's order and with any repeats."""


class _Literal(str):
    """A number or a truth value as it is written, which is a setting and no text to translate."""


def read(
    files: tuple[Source, Source], formats: tuple[str, str], langs: tuple[str | None, str | None]
) -> Iterator[Record]:
    """A record for each string of the source. One that the target lacks has an empty target."""
    return warn_if_other_languages(_records(files, formats), *langs)


def _records(files: tuple[Source, Source], formats: tuple[str, str]) -> Iterator[Record]:
    source, target = files
    try:
        trees = list(map(_parse, files, formats))
        langs: list[str | None] = [None, None]
        if _are_under_their_languages(trees):
            langs, trees = [tree[0][0] for tree in trees], [tree[0][1] for tree in trees]
        old, new = map(_strings, trees, files)
    except RecursionError:
        raise InputError(f"{source.name} or {target.name} is nested too deeply") from None
    for key, text, translation in _paired(old, new, source.name, target.name):
        place = f"{target.name}, key {key}"
        try:
            source.check(text + translation)
        except ValueError as error:
            yield Record(place=place, error=str(error))
            continue
        yield Record.from_text(
            text,
            translation,
            place=place,
            source_lang=langs[0],
            target_lang=langs[1],
            raw=True,
            keyed=True,
            extra={"id": key},
        )


def _paired(old: Strings, new: Strings, source: str, target: str) -> Iterator[tuple[str, str, str]]:
    """Languages differ in their plural forms, and "other" stands for those that one lacks."""
    if new and old.keys().isdisjoint(new):
        example = f": the first of {target} is {next(iter(new))}"
        raise InputError(f"{source} and {target} have no key in common{example}")
    keys = {key: key for key in old if key in new or _other(key) not in new}
    keys |= {key: _other(key) for key in new if key not in old and _other(key) in old}
    keys = {key: own for key, own in keys.items() if type(old[own]) is str}
    _report([key for key in keys if key not in new], target, source, "read as untranslated")
    _report([x for x in new if x not in old and _other(x) not in old], source, target, "left out")
    for key, own in keys.items():
        yield key, old[own], str(new[key]) if isinstance(new.get(key), str) else ""


def _other(key: str) -> str:
    return _PLURAL_FORM.sub("other", key)


def _report(keys: list[str], lacking: str, having: str, fate: str) -> None:
    if keys:
        message = (
            f"{lacking} lacks {len(keys):,} of the keys of {having} ({fate}): {', '.join(keys)}"
        )
        warnings.warn(message, InputWarning, stacklevel=2)


def _parse(file: Source, format: str) -> _Object:
    text = whole_file(file)[0].decode("utf-8-sig")
    try:
        if format == "properties":
            tree = javaproperties.loads(text, object_pairs_hook=_Object)
        elif format == "yaml":
            tree = _from_yaml(yaml.compose(text, _YAML_LOADER), iter(range(len(text) * _ALIASING)))
        else:
            tree = json.loads(
                text, object_pairs_hook=_Object, parse_int=_Literal, parse_float=_Literal
            )
    except (ValueError, yaml.YAMLError) as error:
        cause = " ".join(re.sub('in "<[a-z ]+>",', "at", str(error)).split())
        raise InputError(f"{file.name} cannot be read as {format} with keys: {cause}") from None
    if not isinstance(tree, _Object):
        raise InputError(
            f"{file.name} has no keys by which to pair its strings; if it has a sentence a line, "
            "pass --input-format text"
        )
    return tree


def _from_yaml(node: yaml.Node | None, budget: Iterator[int]) -> Any:
    """YAML's own rules would turn the key and the word "No" into False."""
    if node and next(budget, None) is None:
        raise ValueError("its aliases repeat too much of it")
    if isinstance(node, yaml.ScalarNode):
        if node.style or not (value := _YAML_VALUE.fullmatch(node.value)):
            return node.value
        return None if value["null"] is not None else _Literal(node.value)
    if isinstance(node, yaml.SequenceNode):
        return [_from_yaml(item, budget) for item in node.value]
    tree = _Object()
    pairs = [(key.value, _from_yaml(value, budget)) for key, value in (node.value if node else ())]
    keys = {str(key) for key, _ in pairs}
    for key, value in pairs:
        if key != "<<" or not isinstance(value, list):
            tree.append((str(key), value))
            continue
        for merged in [value] if isinstance(value, _Object) else value:
            tree += [item for item in merged if item[0] not in keys]
            keys.update(key for key, _ in merged)
    return tree


def _are_under_their_languages(trees: list[_Object]) -> bool:
    """As in Rails, where all of a file is under `en:` or `de:`."""
    roots = {tree[0][0] for tree in trees if len(tree) == 1 and isinstance(tree[0][1], _Object)}
    return len(roots) == 2 and all(map(langcodes.tag_is_valid, roots))


def _strings(tree: _Object, file: Source) -> Strings:
    entries = [dict(value) if isinstance(value, _Object) else {} for _, value in tree]
    fields = [entry.keys() - _NOTE_FIELDS for entry in entries]
    if all(len(names) == 1 and names < _MESSAGE_FIELDS for names in fields):
        texts = (entry[name] for entry, (name,) in zip(entries, fields, strict=True))
        tree = _Object(zip((key for key, _ in tree), texts, strict=True))
    strings: Strings = {}
    for key, value in _leaves(tree, ""):
        if file.suffix == ".arb" and key.startswith("@"):  # Flutter's notes
            continue
        if strings.get(key, value) != value:
            message = f"{file.name} has the key {key} more than once, and its last string is read"
            warnings.warn(message, InputWarning, stacklevel=2)
        strings[key] = value
    return strings


def _leaves(tree: list[Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in tree if isinstance(tree, _Object) else enumerate(tree):
        if isinstance(value, list):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
