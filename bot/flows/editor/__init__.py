"""Changes, checks and shows a flow before it is saved."""
