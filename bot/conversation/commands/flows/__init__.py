"""Building and running flows."""
