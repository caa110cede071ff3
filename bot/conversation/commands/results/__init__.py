"""The notebook as a search base: views of a task's cards, their reasons, and the registry of sources."""
