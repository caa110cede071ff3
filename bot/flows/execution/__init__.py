"""Runs a flow step by step, with its approvals and its limits on what is sent."""
