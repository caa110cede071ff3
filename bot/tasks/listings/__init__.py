"""Finds lists, turns their pages and opens their items."""
