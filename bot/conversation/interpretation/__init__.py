"""A message as a model reads it: what the model is told, and the checks that make commands of its answer."""
