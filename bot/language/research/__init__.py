"""The language of research: questions and running text."""
