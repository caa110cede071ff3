"""Views: read-only questions to a task's cards."""
