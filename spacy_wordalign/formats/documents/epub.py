"""EPUB books."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from ...errors import InputError
from ..source import PathName, Source
from . import html
from .archives import MEDIA, open_archive
from .text import DocumentText

_ENCRYPTION = "META-INF/encryption.xml"


def read(path: PathName) -> DocumentText:
    """The chapters in reading order, without the table of contents."""
    with open_archive(path, "an EPUB book") as book:
        names = list(dict.fromkeys(_chapters(book)))
        if _ENCRYPTION in book.namelist():
            locked = _elements(book, _ENCRYPTION, "CipherReference")
            if {unquote(x.attrib["URI"]) for x in locked} & set(names):
                raise InputError(f"{path} is encrypted (DRM), so its text cannot be read")
        chapters = (Source(name, book.open(name), None) for name in names)
        pages = (chapter.binary.read().decode(chapter.encoding) for chapter in chapters)
        return DocumentText.of(x for page in pages for x in html.paragraphs(page, title=False))


def _chapters(book: ZipFile) -> Iterator[str]:
    package = _elements(book, "META-INF/container.xml", "rootfile")[0].attrib["full-path"]
    items = {item.get("id"): item for item in _elements(book, package, "item")}
    for entry in _elements(book, package, "itemref"):
        item = items[entry.get("idref")]
        name = posixpath.join(posixpath.dirname(package), unquote(item.attrib["href"]))
        if "nav" not in item.get("properties", "").split() and not MEDIA.fullmatch(name):
            yield posixpath.normpath(name)


def _elements(book: ZipFile, name: str, tag: str) -> list[Element]:
    return fromstring(book.read(name)).findall(f".//{{*}}{tag}")
