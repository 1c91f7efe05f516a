"""Translation Memory eXchange, version 1.4b."""
