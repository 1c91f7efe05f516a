"""From linked pairs to one self-contained page."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from importlib.resources import files
from string import Template
from typing import Any

from ...errors import InputError
from ...formats import Record, jsonl
from ...links import WordAlignment
from ..render.text import is_right_to_left, visible

# Names the layout of the work that the browser stores.
_STORAGE_VERSION = 1


def editor_page(records: Iterable[Record], first_number: int = 1) -> str:
    """The editor for these pairs, which it numbers from `first_number`."""
    pairs = [_pair(record, number) for number, record in enumerate(records, first_number)]
    if not any(pair["source"]["words"] and pair["target"]["words"] for pair in pairs):
        raise InputError("there is no pair with words on both sides to correct")
    page, style, script = (
        files(__package__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.html", "style.css", "editor.js")
    )
    return Template(page).substitute(
        style=style,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        pairs=json.dumps(pairs, ensure_ascii=False).replace("<", "\\u003c"),
    )


def _pair(record: Record, number: int) -> dict[str, Any]:
    links = (record.alignment or WordAlignment()).with_words(record.source, record.target)
    extra = {key: value for key, value in record.extra.items() if key != "checked"}
    identity = json.dumps([number, record.source, record.target, links.to_pharaoh()])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:24]
    return {
        "number": number,
        "key": f"wordalign-v{_STORAGE_VERSION}-{digest}",
        # It stays text in the browser, where parsing would round a long number.
        "line": jsonl.render(replace(record, alignment=None, extra=extra)).rstrip(),
        "source": _side(record.source, record.source_lang),
        "target": _side(record.target, record.target_lang),
        "score": links.score,
        "links": [[i, j, round(p, 6)] for i, j, p in links if (i, j) not in links.possible],
        "possible": sorted(links.possible),
        "checked": record.extra.get("checked") is True,
    }


def _side(words: tuple[str, ...], lang: str | None) -> dict[str, Any]:
    return {
        "words": list(map(visible, words)),
        "dir": "rtl" if is_right_to_left(words) else "ltr",
        "lang": lang or "",
    }
