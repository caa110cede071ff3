"""Binds the words of a brief to the columns of a list, and judges its rows. Pure."""
