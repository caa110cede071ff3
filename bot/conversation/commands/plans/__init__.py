"""Reminders and plans."""
