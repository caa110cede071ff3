"""The queries of a `Store`, one module for each area."""
