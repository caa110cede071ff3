"""Setting, changing and steering tasks."""
