"""Reads tables: their grid of cells, their headings, and their rows as records."""
