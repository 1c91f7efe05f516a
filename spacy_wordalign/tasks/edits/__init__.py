"""The edits that turn a text into its revision."""
