"""Fields from the JSON that a page carries."""
