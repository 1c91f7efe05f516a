"""Benchmarks of `wordalign check`."""
