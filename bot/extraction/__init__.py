"""Pure: a page to records with their evidence."""
