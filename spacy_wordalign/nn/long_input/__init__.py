"""Pairs that are too long to align at once: segments, their matching, and regions."""
