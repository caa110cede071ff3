"""The weights by which the reader chooses among rival readings. Each class is one choice, and the highest sum wins."""


class NameColumn:
    """Which column of a table names its rows."""

    WORDS = 3.0  # times the share of its cells that are words
    DISTINCT = 4.0  # times the share that differ
    LINKED = 1.0  # times the share with a link of their own
    ROW_HEADER = 1.5
    CALLED_NAME = 3.0  # its label is "Name", "Title" or the like
    TOPIC = 1.5  # its label is what the page says that it lists
    EACH_TO_THE_LEFT = 1.0  # against it, for each column of names before it
    TIE = 0.02
    LONG = 3.0  # against it, as are the rest
    SHORT = 1.5
    ATTRIBUTE = 1.2  # it is a place, a type or a remark
    AMOUNT = 2.0
    CONTROL = 6.0
