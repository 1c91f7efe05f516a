"""The spaCy project that users train with: `project.yml`, the configs and the sample."""

import re
from pathlib import Path

from ..errors import InputError

# setup.py copies the files here from the top of the repository, where a clone finds them.
_IN_WHEEL = Path(__file__).with_name("project")
PROJECT = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2]
FINE_TUNING_CONFIG = PROJECT / "configs" / "fine-tune.cfg"

_CLONE_ONLY = re.compile(r"\n*^  # The rest needs a clone.*?(?=\n+^\S|\n\Z)", re.M | re.S)


def write_project(folder: Path) -> list[Path]:
    """Copy the project, less the parts that need the repository. No edited file is replaced."""
    project = _CLONE_ONLY.sub("", (PROJECT / "project.yml").read_text(encoding="utf-8"))
    texts = {folder / "project.yml": project}
    for path in [*PROJECT.glob("configs/*.cfg"), *PROJECT.glob("assets/sample-*.jsonl")]:
        texts[folder / path.relative_to(PROJECT)] = path.read_text(encoding="utf-8")
    for path, text in texts.items():
        if path.exists() and path.read_text(encoding="utf-8", errors="replace") != text:
            raise InputError(
                f"{path} exists and differs, so nothing was written. Move it away, or name "
                "another folder."
            )
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return sorted(texts)
