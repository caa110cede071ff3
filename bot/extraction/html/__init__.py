"""A page as a tree, with its zones, its links and what it says of itself."""
