"""From linked pairs to one self-contained page."""

import hashlib
import json
from base64 import b64encode
from dataclasses import replace
from importlib.resources import files
from string import Template
from typing import Any

from ...errors import InputError
from ...formats import Record, jsonl
from ...formats.record import renamed_apart
from ...links import WordAlignment
from ..render.direction import Direction
from ..render.excerpt import Excerpt, label
from ..render.text import escaped, visible


def editor_page(excerpt: Excerpt, name: str = "") -> str:
    """The editor for these pairs. Pages share saved work only if their names and pairs agree."""
    pairs = [_pair(record, number) for number, record in excerpt.numbered]
    if not any(pair["source"]["words"] and pair["target"]["words"] for pair in pairs):
        raise InputError("there is no pair with words on both sides to correct")
    page, style, *scripts = (
        files(__package__).joinpath(file).read_text(encoding="utf-8")
        for file in ("page.html", "style.css", "work.js", "editor.js")
    )
    script = "\n".join(scripts)
    identity = _digest(name, [(pair["v1Key"], pair["given"]["checked"]) for pair in pairs])
    omissions = excerpt.omissions(one_sided="with no links to correct")
    data = json.dumps({"id": identity, "pairs": pairs}, ensure_ascii=False)
    return Template(page).substitute(
        style=style,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        omissions="".join(f'<p class="omitted">{escaped(note)}</p>' for note in omissions),
        data=data.replace("<", "\\u003c"),
    )


def _pair(record: Record, number: int) -> dict[str, Any]:
    words = record.source, record.target
    links = (record.alignment or WordAlignment()).with_words(*words)
    own = {key: x for key, x in record.extra.items() if not (record.marked and key == "checked")}
    extra = renamed_apart(own, ("score", "checked"))
    return {
        "number": number,
        "label": visible(label(number, record)),
        "words": _digest(*words),
        # Where the editor of 0.2.0 saved this pair.
        "v1Key": "wordalign-v1-" + _digest(number, *words, links.to_pharaoh()),
        # It stays text in the browser, which would round a long number, and count the
        # offsets of words in UTF-16 units.
        "line": jsonl.render(replace(record, alignment=None, extra=extra)).rstrip(),
        "source": _side(record.source, record.source_lang),
        "target": _side(record.target, record.target_lang),
        "score": round(links.score, 6),
        "given": {
            "checked": record.marked and record.extra["checked"],
            "links": [[i, j, round(p, 6)] for i, j, p in links if (i, j) not in links.possible],
            "possible": sorted(links.possible),
        },
    }


def _side(words: tuple[str, ...], lang: str | None) -> dict[str, Any]:
    direction = Direction.of(words)
    return {
        "words": list(map(visible, words)),
        "dir": "rtl" if direction.text else "ltr",
        "turned": [k for k, own in enumerate(direction.words) if own != direction.text],
        "lang": lang or "",
    }


def _digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:24]
