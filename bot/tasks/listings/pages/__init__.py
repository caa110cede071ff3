"""Loads and reads one page of a source."""
