"""Child processes for input that is not trusted, and their limits."""
