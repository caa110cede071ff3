"""Finds a page's list and reads its records."""
