"""The weights by which the reader chooses among rival readings. Each class is one choice, and the highest sum wins."""

# How surely a field shows that a block is an item. Any other labelled value counts as `OTHER_FACT`.
FACT_WEIGHTS = {
    **dict.fromkeys(("title", "link", "section", "description"), 0.0),
    **dict.fromkeys(("price", "salary"), 1.5),
    **dict.fromkeys(("area", "mileage", "bedrooms", "location", "phone", "email", "company", "isbn"), 1.0),
    **dict.fromkeys(
        ("date", "time", "day", "room", "year", "author", "brand", "seller", "provider", "publisher", "sku"), 0.5
    ),
    **dict.fromkeys(("rooms", "bathrooms", "power", "weight", "length", "duration", "website", "availability"), 0.5),
}
OTHER_FACT = 0.5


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


class ListChoice:
    """Which of a page's runs of like blocks is its main list. These multiply, but for the first two."""

    EACH_RECORD = 0.3
    EACH_FACT = 1.0  # of a record's first `MOST_FACTS`, by `FACT_WEIGHTS`
    MOST_FACTS = 3.5
    ENOUGH_FACTS = 2.0  # with these in each record, a run's rivals are not tried
    UNLINKED = 0.4  # plus the share of records with a link of their own
    EACH_PIECE = 0.25  # plus one, for a block's first eight pieces of text
    OUTSIDE_CONTENT = 0.15  # plus the share of blocks in the page's content
    HEADER = 2.0
    LENGTH_POWER = 0.8
    DATA_HANDICAP = 1.5  # a list in the page's JSON must be this much better than the one shown
    LEAST_BESIDE = 0.1  # of the main list's merit, for another to be kept
    FEWEST_PROSE_ENTRIES = 5


class ListSigns:
    """That a page is a list. They are weighed against its `ItemSigns`."""

    BEYOND_DOUBT = 8.0  # from here on, the page is not tried as an item
    UNREAD = 1.0  # for what a first look at a list may miss
    TOTAL = 2.0  # it states how many there are
    NEXT_PAGE = 1.5
    WITH_FACTS = 1.5  # times the share of records that have any
    UNDER_HEADING = 1.5  # if it follows the heading, times the share of records that have two
    EACH_RECORD, MOST_RECORDS = 0.1, 15
    SHARE, CATALOGUE_SHARE = 2.0, 4.0  # times its share of the content
    FILLS_PAGE = 2.0
    NOTHING_ELSE = 3.0  # it is in the JSON of a page that shows next to nothing
    UNLINKED = 2.0  # against it, as are the rest
    TOO_FEW = 2.0
    HISTORY = 3.0  # a short table that repeats its names
    OF_PEOPLE = 3.0
    ABOVE_HEADING = 2.0
    EACH_BETWEEN, FAR = 0.04, 2.0  # for each piece of text between the heading and the list, and at most


class ItemSigns:
    """That a page is about one thing."""

    SURE = 5.0  # from here on, no list is sought
    ALONE = 2.5  # enough on a page with no list
    DECLARED = 4.0  # by its data
    BUY_BUTTON = 3.0
    EACH_FACT, MOST_FACTS = 2.0, 3
    EACH_LABEL, MOST_LABELS = 0.6, 6
    UNLIKE_THE_OTHERS = 4.0  # against it, if it lacks the price that a list's items have, or its facts recur
    UNKNOWN_LABEL = 0.8  # of a label that a word file knows
