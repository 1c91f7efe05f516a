"""Where a trained aligner goes: a preset file, or a folder with the whole pipeline."""

import configparser
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config

from ..errors import InputError
from ..formats.registry import output_format
from ..formats.sink import replacing
from .terms import write_terms


def is_preset_file(output: Path) -> bool:
    return output.suffix == ".safetensors"


def check_output(output: Path, components: Collection[str] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or would destroy files.

    `components` names what the new pipeline has beside its aligner.
    """
    if str(output) == "-":
        raise InputError("A model cannot go to standard output. Add: -o mine.safetensors")
    if is_preset_file(output):
        if output.is_dir():
            raise InputError(f"Cannot write the preset file {output}: it is a folder.")
    elif output.is_dir():
        if any(output.iterdir()) and not _is_earlier_output(output, components):
            raise InputError(
                f"{output} holds other files than an earlier aligner's. Name a new folder, "
                f"such as {output / 'mine'}, or a file that ends in .safetensors."
            )
    elif output.exists():
        raise InputError(f"{output} is a file. Name a folder, or a file that ends in .safetensors.")
    elif output_format(output, None, "folder", ["safetensors"]) != "folder":
        raise InputError(f"Cannot write {output}: a preset file's name ends in .safetensors.")
    folder = next(x for x in output.resolve().parents if x.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {output}: {folder} is not a folder that can be written to.")


def _is_earlier_output(folder: Path, components: Collection[str]) -> bool:
    """Whether it holds a pipeline with an aligner, and with no component that would be lost."""
    try:
        config = load_config(folder / "config.cfg")
        factories = {x: config["components"][x].get("factory") for x in config["nlp"]["pipeline"]}
    except (OSError, ValueError, KeyError, configparser.Error):
        return False
    others = {name for name, factory in factories.items() if factory != "word_aligner"}
    has_aligner = len(others) < len(factories)
    return (folder / "meta.json").is_file() and has_aligner and others <= set(components)


def save_output(nlp: Language, output: Path) -> None:
    """Write the weights with their licence and credits. An earlier output stays until then.

    Files of the user's in an output folder stay too.
    """
    with replacing(output) as draft:
        if is_preset_file(output):
            aligners(nlp)[0].save_preset(draft)
            write_terms(nlp, draft)
        else:
            nlp.to_disk(draft)


def aligners(nlp: Language) -> list[Any]:
    names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "word_aligner"]
    return [nlp.get_pipe(name) for name in names]
