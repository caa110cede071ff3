"""The patterns by which words name a day, a time of day or a rhythm."""
