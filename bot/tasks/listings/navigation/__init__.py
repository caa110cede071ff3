"""Chooses which pages of a site to read next."""
