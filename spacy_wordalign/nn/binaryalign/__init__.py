"""BinaryAlign: an encoder pass for each marked word."""
