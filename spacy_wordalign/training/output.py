"""Where a trained aligner goes: a preset file, or a folder with the whole pipeline."""

import os
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..errors import InputError
from ..formats.registry import output_format
from ..formats.sink import replacing
from .terms import write_terms


def is_preset_file(output: Path) -> bool:
    return output.suffix == ".safetensors"


def check_output(output: Path) -> None:
    """Refuse, before any work is done, an output that cannot be written or would destroy files."""
    if str(output) == "-":
        raise InputError("A model cannot go to standard output. Add: -o mine.safetensors")
    if is_preset_file(output):
        if output.is_dir():
            raise InputError(f"Cannot write the preset file {output}: it is a folder.")
    elif output.is_dir():
        is_pipeline = all((output / name).is_file() for name in ("config.cfg", "meta.json"))
        if any(output.iterdir()) and not is_pipeline:
            raise InputError(
                f"{output} holds other files, which a pipeline would replace. Name a new folder, "
                f"such as {output / 'mine'}, or a file that ends in .safetensors."
            )
        if Path.cwd().is_relative_to(output.resolve()):
            raise InputError(f"A pipeline cannot replace the current folder, {output.resolve()}.")
    elif output.exists():
        raise InputError(f"{output} is a file. Name a folder, or a file that ends in .safetensors.")
    elif output_format(output, None, "folder", ["safetensors"]) != "folder":
        raise InputError(f"Cannot write {output}: a preset file's name ends in .safetensors.")
    folder = next(x for x in output.resolve().parents if x.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"Cannot write {output}: {folder} is not a folder that can be written to.")


def save_output(nlp: Language, output: Path) -> None:
    """Write the weights with their licence and credits. An earlier output stays until then."""
    with replacing(output) as draft:
        if is_preset_file(output):
            aligners(nlp)[0].save_preset(draft)
            write_terms(nlp, draft)
        else:
            nlp.to_disk(draft)


def aligners(nlp: Language) -> list[Any]:
    names = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory == "word_aligner"]
    return [nlp.get_pipe(name) for name in names]
