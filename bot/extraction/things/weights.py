"""The weights of the votes by which a thing's facts are chosen. The value with the highest sum wins."""


class ThingName:
    """Which of a site's names for itself is the thing's."""

    IN_ADDRESS = 4.0  # times its likeness to the domain
    SHARED_SUPPORT = 0.35  # times the support of the names that are akin to it
    EDITION = 3.0  # an event's name with a year
    SLOGAN = 3.0  # against it
    NO_NAME = 4.0  # against it: a title also says what it is, and where


class ThingAddress:
    """Which address or town is the thing's own."""

    POSTAL = 4.0
    STREET = 3.0  # with no postcode
    LABELLED = 3.0
    SEAT = 2.5  # "based in"
    PAIRED = 2.0  # a town with its region or country
    MENTIONED = 1.2
    OWN_BLOCK = 0.5  # in the footer, or under a label


class ThingContact:
    """Which phone number, e-mail address or link is the thing's main one."""

    LINKED = 3.0
    LABELLED = 3.0
    BARE = 1.5
    IN_FRAME = 0.5  # in the header or the footer
    MAIN_MAILBOX = 1.0
    OWN_DOMAIN = 1.0
    ASIDE = 1.4  # against it: a side line or mailbox


class ThingHistory:
    """Which year, staff count or funding the thing states of itself."""

    FOUNDED = 4.0
    OPENED = 2.5
    SINCE = 2.0
    STATED = 3.0  # any fact but the year


class ThingPeople:
    """Who founded or leads the thing."""

    STATED = 3.0
    IN_PROSE = 2.5


class ThingDate:
    """Which date is the event's or the deadline."""

    PLAIN = 1.0
    RANGE = 1.5
    LABELLED = 1.5
    PROMINENT = 1.5  # among the opening sentences
    OF_ITS_YEAR = 1.0
    DEADLINE = 2.0
    OF_A_CALL = 1.5
