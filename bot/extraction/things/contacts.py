"""Phone numbers, e-mail addresses and links to a thing's other sites."""

import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote, urlsplit

import phonenumbers

from bot.extraction.page import Cell
from bot.extraction.scene import absolute
from bot.extraction.things.domains import likeness, network_of, owner_of
from bot.extraction.things.passage import TextLine, ThingText, Vote, quote
from bot.extraction.things.weights import ThingContact

_NUMBER = re.compile(r"(?<![\w/.,#=-])(?:\(?\+ ?)?\(?\d(?:[ .\-–‑/()\xa0]{0,3}\d){6,14}(?![\w@]|[.,:]\d)")
_NO_NUMBER = re.compile(
    r"\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d ?[-–/] ?(?:(?:19|20)\d\d|\d\d-\d\d)$"  # a date, or years
    r"|\d\d?\.\d\d ?[-–]|\d{5}-\d{3}$|[1-9]\d{4}-\d{4}$"  # hours, or a postcode
)
_GROUPED = re.compile(r"(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{3,4}|\d{5} \d{5}|\d{3}(?: \d\d){3}")
_LETTER_LABEL = re.compile(r"(?<!\w)([TPMF]) ?[:.]? ?$")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,4}\.[a-z]{2,24}(?![\w-])", re.I)
_SPELLED_AT = re.compile(r" ?[\[({] ?(?:at|ät|@|arroba) ?[\])}] ?", re.IGNORECASE)
_SPELLED_DOT = re.compile(r" ?[\[({] ?(?:dot|punkt|punto) ?[\])}] ?", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"@(?:example|domain|email|your\w+|company|mysite|website)\.(?:com|org|net)$|\.(?:png|jpe?g|webp|svg)$"
)
_SHARING = re.compile(r"/(?:shar|intent|dialog|plugins|watch|embed|p/|reel|hashtag|wix|squarespace|wordpress)|/status/")
_WRITTEN_SITE = re.compile(r"(?:https?://)?(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:/\S*)?", re.IGNORECASE)
_LIKELY_COUNTRIES = ("US", "GB", "DE", "FR", "ES", "IT", "IN", "AU", "NL", "BR")
_KEY_DIGITS, _CUE_CHARS = 9, 30
_FITTING_ADDRESS = 0.6


def phone_key(number: str) -> str:
    """Without the country's code and the trunk zero, which only some pages give."""
    return re.sub(r"\D", "", number.replace("(0)", "")).lstrip("0")[-_KEY_DIGITS:]


def is_valid_in(number: str, country: str | None) -> bool:
    parsed = _parsed(number, country)
    return parsed is not None and phonenumbers.is_valid_number(parsed)


def country_called(number: str) -> str | None:
    """For a number that is written with its country's code."""
    parsed = _parsed(number, None)
    return phonenumbers.region_code_for_number(parsed) if parsed else None


def phones(passage: ThingText) -> Iterator[Vote]:
    faxes: set[str] = set()
    votes = [vote for line in passage.lines for vote in _phones_in(line, passage, faxes)]
    # A number that is both the phone and the fax is labelled as both.
    return (vote for vote in votes if vote.key not in faxes or vote.weight >= ThingContact.LABELLED)


def phone_vote(number: str, text: str, weight: float, countries: Counter[str]) -> Vote | None:
    """A number that is said to be a phone need only be of a possible length, since new ranges open all the time."""
    test = (
        phonenumbers.is_possible_number
        if weight >= ThingContact.LABELLED - ThingContact.ASIDE
        else phonenumbers.is_valid_number
    )
    tried = dict.fromkeys([*(code for code, _ in countries.most_common(3)), *_LIKELY_COUNTRIES])
    key = phone_key(number)
    is_made_up = len(set(key)) <= 2 or key[-7:] in "01234567890"
    if is_made_up or not any((parsed := _parsed(number, code)) and test(parsed) for code in tried):
        return None
    return Vote(weight, Cell(number.strip(), text), key)


def _phones_in(line: TextLine, passage: ThingText, faxes: set[str]) -> Iterator[Vote]:
    calls = (unquote(each.href.partition(":")[2]) for each in line.anchors if each.href.lower().startswith("tel:"))
    linked = {phone_key(number): number for number in calls}
    text, end = line.labelled, 0
    while found := _NUMBER.search(text, end):
        written = _first_number(found[0], passage.countries)
        before, end, key = text[end : found.start()][-_CUE_CHARS:], found.start() + len(written), phone_key(written)
        is_linked, cue = linked.pop(key, None) is not None, _cue_for(before, text[end:], line, passage)
        if cue == "fax":
            faxes.add(key)
        elif (
            cue == "phone"
            or is_linked
            or (cue is None and (_stands_alone(written, line, passage) or _looks_dialled(written)))
        ):
            weight = ThingContact.LABELLED if cue == "phone" or is_linked else ThingContact.BARE - ThingContact.IN_FRAME
            weight += ThingContact.IN_FRAME * line.in_frame - ThingContact.ASIDE * passage.cues.says(
                "side_line", before
            )
            number = written if written.count("(") == written.count(")") else written.lstrip("(")
            if not _NO_NUMBER.match(number):
                yield from filter(None, [phone_vote(number, quote(text, end), weight, passage.countries)])
    # A template's link often keeps its sample number under the real one.
    for number in linked.values() if not end and not passage.cues.says("fax", text) else ():
        yield from filter(
            None, [phone_vote(number, f"tel:{number}", ThingContact.LINKED - ThingContact.IN_FRAME, passage.countries)]
        )


def _first_number(run: str, countries: Counter[str]) -> str:
    """A run of digits may go on into a second number, or into the house number of an address."""
    ends = [
        gap.start() for gap in re.finditer(r" +(?:[/-] +)?|/", run) if len(phone_key(run[: gap.start()])) == _KEY_DIGITS
    ]
    if apart := next((end for end in ends if run[end:].lstrip()[0] in "/-"), None):
        return run[:apart]
    tried = [code for code, _ in countries.most_common(3)] or ["US", "GB"]
    choices = (run[:end] for end in (len(run), *reversed(ends))) if ends else ()
    return next((each for each in choices if any(is_valid_in(each, code) for code in tried)), run)


def _cue_for(before: str, after: str, line: TextLine, passage: ThingText) -> str | None:
    """What the nearest label calls a number: "phone", "fax" or "other"."""
    cues = passage.cues
    if letter := _LETTER_LABEL.search(before):
        return "fax" if letter[1] == "F" else "phone"
    if cues.pattern(r" ?\(<fax>\)").match(after) or (len(after) < _CUE_CHARS and cues.is_all("fax", after)):
        return "fax"
    if cues.pattern(r"<phone>\.? ?(?:[/&+]|<and>) ?<fax>").search(before):
        return "phone"
    found = list(cues.pattern("(?P<fax><fax>)|(?P<other><not_phone>)|(?P<phone><phone>)").finditer(before))
    if found:
        return found[-1].lastgroup
    return "fax" if any("fax" in node.names for node in line.node.lineage(2)) else None


def _stands_alone(number: str, line: TextLine, passage: ThingText) -> bool:
    """As beside an icon. Bare digits may be anything, so they must be a number of the site's own country."""
    is_sum = re.fullmatch(r"\d{1,3}(?:[.,]\d{3})+", number) is not None
    return (
        number == line.text
        and not is_sum
        and any(is_valid_in(number, code) for code, _ in passage.countries.most_common(1))
    )


def _looks_dialled(number: str) -> bool:
    return number[0] in "+0(" or _GROUPED.fullmatch(number) is not None


def _parsed(number: str, country: str | None) -> phonenumbers.PhoneNumber | None:
    try:
        return phonenumbers.parse(number, country)
    except phonenumbers.NumberParseException:
        return None


def emails(passage: ThingText) -> Iterator[Vote]:
    for line in passage.lines:
        text = _SPELLED_DOT.sub(".", _SPELLED_AT.sub("@", line.text))
        shown = [(found[0], quote(line.text, found.start())) for found in _EMAIL.finditer(text)] if "@" in text else []
        targets = (
            unquote(each.href).partition("?")[0] for each in line.anchors if each.href.lower().startswith("mailto:")
        )
        linked = [(found[0], target) for target in targets if (found := _EMAIL.search(target))]
        for address, evidence in shown or linked:
            weight = ThingContact.LINKED + ThingContact.IN_FRAME * line.in_frame
            yield from filter(None, [email_vote(address, evidence, weight, passage)])


def email_vote(address: str, text: str, weight: float, passage: ThingText) -> Vote | None:
    address, cues = address.removeprefix("mailto:").lower(), passage.cues
    mailbox, _, host = address.partition("@")
    if not _EMAIL.fullmatch(address) or _PLACEHOLDER.search(address) or cues.is_all("no_mailbox", mailbox):
        return None
    name = cues.name_words(passage.name)
    is_own = owner_of(f"//{host}") == owner_of(passage.url) or likeness(name, f"//{host}") >= _FITTING_ADDRESS
    weight += ThingContact.OWN_DOMAIN * (is_own or likeness(name, f"//{mailbox.replace('.', '')}") >= _FITTING_ADDRESS)
    weight += ThingContact.MAIN_MAILBOX * cues.is_all("main_mailbox", mailbox) - 2 * ThingContact.ASIDE * cues.says(
        "side_mailbox", mailbox
    )
    return Vote(weight, Cell(address, text))


def profiles(passage: ThingText, network: str | None = None) -> Iterator[Vote]:
    """Links to its pages on social networks: on one, or on all as a list."""
    found: dict[str, list[str]] = {}
    for line in sorted(passage.lines, key=lambda line: not line.in_frame):
        for url in filter(None, (absolute(anchor.href, passage.url) for anchor in line.anchors)):
            path = urlsplit(url).path.lower()
            if (name := network_of(url)) and network in (None, name) and path.strip("/") and not _SHARING.search(path):
                found.setdefault(name, []).append(url)
    name_words = passage.cues.name_words(passage.name)
    urls = tuple(max(each, key=lambda url: likeness(name_words, url)) for each in found.values())
    if urls:
        yield Vote(ThingContact.BARE + len(urls), Cell(", ".join(urls), ", ".join(urls), items=() if network else urls))


def websites(passage: ThingText) -> Iterator[Vote]:
    """In another's text: a link that is called by the thing's name or "website", or whose address spells that name."""
    cues, here = passage.cues, owner_of(passage.url)
    name = cues.name_words(passage.name)
    for line in passage.lines:
        is_labelled = cues.pattern(r"<website> ?:").match(line.labelled) is not None
        links = [(absolute(anchor.href, passage.url), anchor.text) for anchor in line.anchors]
        if is_labelled and not links and (written := _WRITTEN_SITE.search(line.text)):
            links = [(written[0] if "://" in written[0] else f"https://{written[0]}", written[0])]
        for url, text in links:
            if url and owner_of(url) != here and not network_of(url):
                is_named = is_labelled or cues.name_words(text) == name or cues.says("website", text)
                if (fit := likeness(name, url)) >= _FITTING_ADDRESS or is_named:
                    yield Vote(
                        ThingContact.BARE + fit + is_named,
                        Cell(url, f"{text} ({url})" if text not in url else url),
                        owner_of(url),
                    )
