"""Where chunks are aligned: in this process, in several, or on a Ray cluster."""
