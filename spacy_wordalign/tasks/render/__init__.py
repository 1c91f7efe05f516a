"""Pictures of alignments, as self-contained HTML or SVG with no script."""

from .page import Picture, alignment_html, render

__all__ = ["Picture", "alignment_html", "render"]
