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


class RunLooks:
    """Which runs of like elements are worth trying. These multiply a block's weight, which grows with its text."""

    MOST_PIECES, MOST_CHARACTERS = 8, 120
    AMOUNT = 2.5
    SIDE, FRAME = 0.3, 0.05
    NO_NEW_LINK = 0.3
    MENU = 0.2  # nearly all of it is links
    ODD_SIZE = 0.25
    ONLY_TWO = 0.5


class CardLink:
    """Which of a card's links leads to its own page."""

    HEADLINE = 3.0
    STRESSED = 1.0
    EACH_TIME, MOST_TIMES = 1.0, 3  # that the card links there
    EACH_CHARACTER, MOST_CHARACTERS = 0.05, 40
    SAME_SITE = 1.0
    USUAL_FOLDER = 2.0  # times the share of the cards that lead there
    CONTROL = 3.0  # against it, as are the rest
    PERSON = 3.0
    SHARED = 5.0


class CardTitle:
    """Which of a card's texts is its name."""

    HEADING, EACH_RANK = 3.6, 0.2
    NAMED = 2.0  # by its class or its microdata
    LINKED = 2.0
    WHOLE_LINK = 1.0
    STRESSED = 0.5
    WORK = 4.0  # in italics, after a date and a speaker
    CITED = 0.3  # in italics
    LONG_ENOUGH = 1.0  # in full at 30 characters
    CAPTION = 1.5  # a picture or a tooltip repeats it
    VOTE = 2.0  # times the share of the cards that have their title there
    LEAST = -7.0
    EACH_PIECE = 0.4  # against it, as are the rest
    EACH_BEFORE, MOST_BEFORE = 0.15, 8
    TOO_LONG = NO_WORDS = LABELLED = RUNS_ON = 2.0
    SENTENCE = 1.0
    IN_MANY_CARDS, IN_MOST_CARDS = 1.0, 3.5
    CONTROL_OR_AMOUNT = 6.0


class CardFirm:
    """Which unlabelled text of a list's cards names their firms, on top of its variety."""

    LIKELY = 0.1
    LOGO = 1.0
    LEGAL_FORM = 2.0
    PREPOSITION = 1.0  # "at Brightwell"
    EACH_FROM_TITLE, MOST_FROM_TITLE = 0.25, 8  # against it


class PageHeading:
    """Which element names a page."""

    CONVINCING, PASSABLE = 4.0, 1.5
    H1, OTHER_HEADING = 3.0, 1.0
    IN_TITLE = 4.0  # times its share of the page's title, up to three quarters
    OPENS_TITLE = 1.0
    NAMES_NOTHING = 2.0  # against it, as are the rest
    NAMES_SITE, CLOSES_TITLE = 4.0, 3.0
    IN_MENU, IN_LIST = 3.0, 0.5
    HOME_LINK, PLAIN_LINK, HEADING_LINK = 3.5, 3.0, 2.0


class ItemValue:
    """Which reading of a field on an item's page is the item's own, on top of its `Basis`."""

    LEAST_FOR_MONEY = 1.0
    EACH_REPEAT, MOST_REPEATS = 0.3, 3
    STRESSED_PRICE = 0.4
    NEAR_ADDRESS, FAR_ADDRESS = 1.2, 0.6
    WORDS_IN_SUMMARY, AMOUNT_IN_SUMMARY = 1.2, 1.5  # the page's title or description has it
    SKU_IN_URL, ISBN_IN_URL, LONG_ISBN = 3.0, 0.5, 2.0
    EACH_AFTER, EACH_BEFORE = 0.04, 0.125  # against it, for each piece from the heading, as are the rest
    FARTHEST, FARTHEST_PRICE = 2.5, 3.3
    TIE_AFTER, TIE_BEFORE = 0.001, 0.002
    SIDE = 1.0
    DIGRESSION = 1.5
    SELLERS_ADDRESS = 2.5
    LINKED_PRICE = 1.5
    PERIODIC_PRICE = 0.8  # it may be an instalment
