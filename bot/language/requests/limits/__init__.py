"""The limits and orders that a request puts on numbers and dates."""
