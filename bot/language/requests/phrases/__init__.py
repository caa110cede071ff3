"""The kinds of phrase that say something of a subject.

Each `read_` function gives the position after what it has read, or None if no such phrase starts there.
"""
