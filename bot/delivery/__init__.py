"""Sends the outbox to the chat platforms."""
