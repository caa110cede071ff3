"""The language of web pages: labels, dates and the words on controls."""
