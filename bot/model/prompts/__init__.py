"""One module for each kind of call: its prompt, the shape of its answer, and the checks on it."""
