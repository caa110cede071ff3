"""What a model does in a task: it binds, steers, reads prose and judges, where code has left something open."""
