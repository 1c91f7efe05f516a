"""Learning from parallel text that has no links."""
