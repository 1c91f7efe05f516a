"""Shipped weights: a head and adapters for a public encoder, in one small file each."""

from .files import NAMES, load_weights, preset_path, read_blueprint, write_preset

__all__ = ["NAMES", "load_weights", "preset_path", "read_blueprint", "write_preset"]
