"""Generating the manual's reference pages, and building its site."""
