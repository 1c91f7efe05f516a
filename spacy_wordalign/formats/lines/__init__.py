"""The line-based text formats of the alignment tools and gold sets."""
