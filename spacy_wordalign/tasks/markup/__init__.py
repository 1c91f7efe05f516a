"""Putting a source's inline HTML or XML tags into its plain translation."""

from .transfer import PlacedTag, TransferredMarkup, transfer_markup, transfer_markup_batch

__all__ = ["PlacedTag", "TransferredMarkup", "transfer_markup", "transfer_markup_batch"]
