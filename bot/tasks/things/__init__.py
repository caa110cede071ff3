"""Rows that are filled from several pages each."""
