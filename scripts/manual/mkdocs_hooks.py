"""Pages link to files outside docs/, as they can in the repository. These hooks suit the site."""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

ROOT = Path(__file__).parents[2]
CARDS = "spacy_wordalign/presets"


def on_files(files: Files, config: Any) -> None:
    """The model cards ship in the package, and the site has them under presets/."""
    for card in sorted((ROOT / CARDS).glob("*.md")):
        files.append(File.generated(config, f"presets/{card.name}", abs_src_path=str(card)))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Redirect links to and from the cards. A link to any other file becomes its path."""
    folder = Path(page.file.abs_src_path).parent

    def relink(match: re.Match[str]) -> str:
        text, target, anchor = match.groups("")
        path = (folder / target).resolve()
        if not path.exists():
            raise PluginError(f"{page.file.src_uri} links to {target}, which does not exist")
        name = path.relative_to(ROOT.resolve()).as_posix()
        if name.startswith("docs/") or re.fullmatch(rf"{CARDS}/\w+\.md", name):
            on_site = posixpath.relpath(
                name.partition("/")[2], posixpath.dirname(page.file.src_uri)
            )
            return f"[{text}]({on_site}{anchor})"
        return text if name in text else f"{text} (`{name}`)"

    return re.sub(r"\[([^][]+)\]\((\.\./[^)#]+)(#[^)]*)?\)", relink, markdown)
