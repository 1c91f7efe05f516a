"""Word alignment for spaCy."""
