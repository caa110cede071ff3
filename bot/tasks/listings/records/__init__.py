"""Decides which of a page's records belong to the task, and stores them."""
