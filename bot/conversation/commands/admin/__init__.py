"""People, secrets, budgets and agents."""
