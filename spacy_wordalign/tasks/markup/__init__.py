"""Putting a source's inline HTML or XML tags into its plain translation."""

from .transfer import transfer_markup

__all__ = ["transfer_markup"]
