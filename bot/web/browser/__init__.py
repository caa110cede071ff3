"""Reads pages that need JavaScript, in Chromium."""
