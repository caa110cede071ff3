"""What a task tells its chat."""
