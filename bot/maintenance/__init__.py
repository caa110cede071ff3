"""Retention, and the watch on disk and database."""
