"""A task's web searches."""
