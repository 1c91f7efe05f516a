"""CommonMark, with tables, footnotes and front matter."""

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from . import html
from .text import DocumentText


def read(text: str, name: str) -> DocumentText:
    parser = MarkdownIt("js-default", {"html": True}).use(front_matter_plugin)
    return html.read(parser.use(footnote_plugin).use(tasklists_plugin).render(text), name)
