"""Instant: an aligner over the encoder's piece table, with no transformer layer."""
