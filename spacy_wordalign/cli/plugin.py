"""The `spacy_cli` entry point, which adds `python -m spacy wordalign`."""

from spacy.cli import app as spacy_app

from . import app

spacy_app.add_typer(app, name="wordalign")
