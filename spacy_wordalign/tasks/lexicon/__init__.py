"""Word and phrase tables from an aligned corpus."""
