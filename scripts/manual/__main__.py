"""Write the generated pages of docs/reference: `python -m scripts.manual`."""

from .pages import FOLDER, pages

for name, text in pages().items():
    (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
