"""Rebuilding the presets and the papers' experiments. This folder is not in the wheel."""
