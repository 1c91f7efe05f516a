"""Paragraphs and documents: their segments, which of those correspond, and their links."""
