"""The kinds of change that a message can make to a brief."""
