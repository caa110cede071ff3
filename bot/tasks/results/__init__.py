"""A task's stored rows: their assessment against the brief, and what users change in them."""
