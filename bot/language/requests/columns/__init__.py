"""The columns that a request asks for."""
