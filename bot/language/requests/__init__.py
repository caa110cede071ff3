"""Reads a request into a brief, and a later message into a change of it."""
