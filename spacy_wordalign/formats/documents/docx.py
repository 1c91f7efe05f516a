"""Word documents, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from ..source import PathName
from .archives import open_archive
from .text import DocumentText

_NOTES = RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES
_CODE_STYLES = ("SourceCode", "HTMLPreformatted", "Code")
# A text box is stored a second time, as a fallback. `rt` is the reading above a character.
_NO_TEXT = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    *map(qn, ("w:del", "w:moveFrom", "w:rt")),
)


def read(path: PathName) -> DocumentText:
    """The body with its tables and text boxes, and then the footnotes and endnotes."""
    with open_archive(path, "a Word document"):
        document = docx.Document(str(path))
        related = document.part.rels.values()
        notes = [x.target_part.blob for kind in _NOTES for x in related if x.reltype == kind]
        parts = [document.element, *map(parse_xml, notes)]
        found = (x for part in parts for x in part.iter(qn("w:p")) if x.style not in _CODE_STYLES)
        return DocumentText.of("".join(_runs(paragraph)) for paragraph in found)


def _runs(paragraph: Any) -> Iterator[str]:
    """`Paragraph.text` would leave out insertions, fields and content controls."""
    for run in paragraph.iter(qn("w:r")):
        is_own = next(run.iterancestors(qn("w:p"))) is paragraph
        is_hidden = run.rPr is not None and run.rPr.vanish is not None and run.rPr.vanish.val
        if is_own and not is_hidden and next(run.iterancestors(*_NO_TEXT), None) is None:
            yield run.text
