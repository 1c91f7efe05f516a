"""The licence and credits of a preset's weights, which go with whatever is made from them."""

import json
import re
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from spacy.language import Language

from ..presets import NAMES, preset_path

_KEYS = ("license", "sources", "notes")


def add_terms(nlp: Language, preset: str) -> None:
    """Add a preset's terms to `nlp.meta`, from which `spacy package` writes its metadata."""
    terms = _card_terms(preset) if preset in NAMES else _file_terms(preset_path(preset))
    for key, separator in (("license", " and "), ("notes", "\n\n")):
        if terms.get(key) and terms[key] not in (nlp.meta.get(key) or ""):
            nlp.meta[key] = separator.join(filter(None, [nlp.meta.get(key), terms[key]]))
    for source in terms.get("sources", ()):
        if source not in (sources := nlp.meta.get("sources") or []):
            nlp.meta["sources"] = [*sources, source]


def write_terms(nlp: Language, preset_file: Path) -> None:
    """Copy the pipeline's terms into the metadata of a preset file."""
    with safe_open(preset_file, framework="numpy") as file:
        metadata = file.metadata()
    terms = {key: nlp.meta[key] for key in _KEYS if nlp.meta.get(key)}
    data = save(load(preset_file.read_bytes()), metadata | {"terms": json.dumps(terms)})
    preset_file.write_bytes(data)


def _card_terms(name: str) -> dict[str, Any]:
    licence = "MIT" if name == "semicrf" else "CC BY-SA 4.0"
    credits = _credits(name)
    # A card may refer to another's corpora.
    others = [x for x in NAMES if x != name and f"`{x}`" in credits]
    return {
        "license": licence,
        "sources": [{"name": f"The {name} preset of spacy-wordalign", "license": licence}],
        "notes": "\n\n".join(
            [f"The word aligner's weights derive from spacy-wordalign's `{name}` preset.", credits]
            + [_credits(other) for other in others]
        ),
    }


def _credits(name: str) -> str:
    """The opening of the model card, which names the encoder, and its data and terms."""
    card = preset_path(name).with_suffix(".md").read_text(encoding="utf-8")
    opening, *sections = re.split(r"(?m)^(?=## )", card)
    text = "".join([opening, *(x for x in sections if x.startswith(("## Data", "## Terms")))])
    without_local_links = re.sub(r"\[([^]]+)\]\((?!https?:)[^)]*\)", r"\1", text)
    return re.sub(r"(?m)^#", "###", without_local_links).strip()


def _file_terms(path: Path) -> dict[str, Any]:
    try:
        with safe_open(path, framework="numpy") as file:
            return json.loads((file.metadata() or {}).get("terms", "{}"))
    except (OSError, SafetensorError):  # a saved pipeline loads where its preset file is gone
        return {}
