import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_wordalign.cli import app


@pytest.fixture
def run(request, tmp_path, monkeypatch):
    """Runs a command in a folder that holds the test module's FILES, and checks its status."""
    monkeypatch.chdir(tmp_path)
    for name, text in request.module.FILES.items():
        Path(name).write_text(text, encoding="utf-8")

    def run(command, code=0):
        result = CliRunner().invoke(app, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run
