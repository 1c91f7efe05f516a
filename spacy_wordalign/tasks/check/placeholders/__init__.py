"""Placeholders, tags and addresses that the translation lost, added or altered."""

from .comparison import compare_placeholders

__all__ = ["compare_placeholders"]
