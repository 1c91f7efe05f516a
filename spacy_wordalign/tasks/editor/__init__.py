"""A page on which to correct links by hand."""

from .page import editor_page

__all__ = ["editor_page"]
