"""Label Studio's full JSON export: tasks, each with its `data` and its `annotations`.

Its other export, JSON-MIN, is rows of character spans.
"""

import warnings
from typing import Any, NamedTuple

from ...errors import InputWarning
from .offsets import Claim, locate
from .other_fields import merged, report_left_out
from .squad import objects
from .text import ENTITIES, LabelledSpan, LabelledText

_Object = dict[str, Any]


class Task(NamedTuple):
    """`results` are those of the annotation that was read."""

    data: _Object
    text_key: str
    results: list[_Object]


def is_task(row: Any) -> bool:
    return isinstance(row, dict) and isinstance(row.get("data"), dict)


def read(task: _Object, text_key: str, place: str) -> LabelledText:
    text = LabelledText(task["data"][text_key], place, "label-studio", groups={ENTITIES: {}})
    annotations = objects(task, "annotations" if "annotations" in task else "completions")
    done = [x for x in annotations if not (x.get("was_cancelled") or x.get("skipped"))]
    if not done:
        text.left_out = "skipped" if annotations else "unannotated"
        return text
    if len(done) > 1:
        message = (
            "some tasks have several annotations; the ground truth is used, or else the latest"
        )
        warnings.warn(message, InputWarning, stacklevel=2)
    chosen = max(done[::-1], key=lambda x: (bool(x.get("ground_truth")), str(x.get("created_at"))))
    results = objects(chosen, "result")
    text.fields = Task(task, text_key, results)

    regions = [result for result in results if "start" in _value(result)]
    if len(names := {str(region.get("to_name")) for region in regions}) > 1:
        raise ValueError(f"the spans lie in several texts ({', '.join(sorted(names))}), not in one")
    values = [region["value"] for region in regions]
    if any("startOffset" in value for value in values):
        raise ValueError("the spans lie in HTML or in paragraphs; only those of <Text> are read")
    claims = [Claim(x["start"], x.get("end"), x.get("text")) for x in values]
    for value, offsets in zip(values, locate(text.text, claims), strict=True):
        text.anchors[value["start"], value["end"]] = offsets
        text.spans += [LabelledSpan(*offsets, label) for label in _names(value, "labels")]
    whole = [value for value in map(_value, results) if "start" not in value]
    text.classes = [name for value in whole for name in _names(value, "choices")]
    return text


def projected_task(text: LabelledText, original: LabelledText) -> _Object:
    """A task that Label Studio can import, with the one annotation."""
    task, text_key, results = original.fields
    moved = []
    for result in results:
        if "start" not in (value := _value(result)):
            moved.append(result)
        elif offsets := text.anchors.get((value["start"], value["end"])):
            new: _Object = {"start": offsets[0], "end": offsets[1]}
            if isinstance(value.get("text"), str):  # a list there is an annotator's notes
                new["text"] = text.text[slice(*offsets)]
            moved.append(result | {"value": value | new})
    ids = [result.get("id") for result in moved]
    kept = [
        x for x in moved if "from_id" not in x or (x["from_id"] in ids and x.get("to_id") in ids)
    ]
    if len(kept) < len(moved):
        report_left_out("some relations", "a span of theirs has no place in the translation")
    for key in ("predictions", "drafts"):
        if task.get(key):
            report_left_out(key)
    data = merged(task["data"], {text_key: text.text}, original)
    same = {key: task[key] for key in ("id", "meta") if key in task}
    return merged(same, {"data": data, "annotations": [{"result": kept}]}, original)


def _value(result: _Object) -> _Object:
    return result["value"] if isinstance(result.get("value"), dict) else {}


def _names(value: _Object, key: str) -> list[str]:
    names = value.get(key) or []
    return list(map(str, names if isinstance(names, list) else [names]))
