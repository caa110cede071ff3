"""Reads the one thing that a page is about."""
