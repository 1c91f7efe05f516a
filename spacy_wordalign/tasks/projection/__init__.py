"""Carrying labels from a text to its translation."""
