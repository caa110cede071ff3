"""Labels and values, wherever on a page they stand."""
