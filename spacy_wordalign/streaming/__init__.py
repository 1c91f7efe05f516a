"""Align a corpus as a stream of chunks: in this process, in several, or on a Ray cluster."""
