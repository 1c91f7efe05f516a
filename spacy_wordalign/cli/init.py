"""`wordalign init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..training.project_files import write_project


def init(folder: Annotated[Path, Argument(help="Made if it does not exist.")] = Path()) -> None:
    """Write a spaCy project for training: project.yml, the configs and a sample of gold pairs."""
    print(*write_project(folder), sep="\n")
    print(f"\nIn {folder.resolve()}, train with: spacy project run train . --vars.train gold.tsv")
