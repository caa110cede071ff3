"""Changes to what is sought and where: the subject, the place and the sources."""

from bot.language.criteria import Order
from bot.language.lexicon import fold
from bot.language.requests.changes.criteria import add_demand
from bot.language.requests.changes.draft import BriefDraft, stems
from bot.language.requests.limits.ranges import field_named
from bot.language.requests.phrases.findings import Demand
from bot.language.requests.place import is_known_place, is_term, place_at, read_place
from bot.language.requests.subject import take_subject
from bot.language.requests.syntax import starts_limit, words_at
from bot.language.requests.text import RequestText, TokenSpan
from bot.language.requests.topics import find_topic


def revise_sources(draft: BriefDraft) -> None:
    addresses, only, _ = draft.sources
    if only or (addresses and draft.request.has("instead")):
        draft.change(sources=addresses, only_sources=only or draft.brief.only_sources)
    elif addresses:
        draft.change(sources=tuple(dict.fromkeys([*draft.brief.sources, *addresses])))
    if draft.request.take_all("whole_web"):
        draft.change(only_sources=False)


def revise_subject(draft: BriefDraft) -> None:
    request = draft.request
    start = request.skip(draft.lead_end(), "asking", "article")
    words = words_at(request, start)
    if words.end == start or request.at(start, "vague", "speaker", "pronoun", "not_a_subject", "drop", "pro_form"):
        return
    if stems(request.written(*words)) <= stems(draft.brief.subject):
        request.take(0, words.end)  # "plots under 200k" only repeats it
        return
    is_afresh = request.has("afresh")
    subject = take_subject(request, start) if _names_a_subject(draft, words) else None
    if subject is None:
        return
    request.take(0, start)
    request.take_all("fine")
    if is_afresh:
        draft.criteria, draft.preferences = [], []
        draft.change(count=None, bindings=(), synonyms=())
    noun, deal = _noun_and_deal(draft)
    is_traded = not is_afresh and subject.topic.is_known and subject.topic.money == "price"
    is_both = draft.is_addition and noun
    sought = f"{noun} and {subject.words}" if is_both else subject.words
    draft.change(subject=f"{sought} {deal}".strip() if is_traded or is_both else sought)
    draft.change(place=subject.place or draft.brief.place, count=subject.count or draft.brief.count)
    draft.change(language=draft.brief.language if is_both else request.language)
    draft.topic, draft.has_new_subject = subject.topic, True
    for each in subject.qualities:
        add_demand(draft, Demand(each, subject.span, isinstance(each, Order)))


def _names_a_subject(draft: BriefDraft, words: TokenSpan) -> bool:
    request, name = draft.request, place_at(draft.request, words.start)
    is_place = name and name.end >= words.end and is_known_place(request, name)
    if draft.former_criterion or field_named(request, words) or is_place:
        return False
    if draft.replaces_subject or request.has("afresh"):
        return True
    if find_topic(request, words)[1]:
        return draft.is_marked or request.has("fine")
    is_sought = draft.is_marked and request.holds(TokenSpan(0, words.start), "search", "same")
    is_swapped = request.has("instead", "fine") and not request.is_participle(words.start)
    return request.is_plural(words.end - 1) and not request.at(words.end - 1, "pro_form") and (is_sought or is_swapped)


def set_deal(draft: BriefDraft, deal: str) -> None:
    draft.change(subject=f"{_noun_and_deal(draft)[0]} {deal}".strip())


def _noun_and_deal(draft: BriefDraft) -> tuple[str, str]:
    """The "plots" and the "for sale" of the subject."""
    words = draft.brief.subject
    subject = RequestText(words, draft.request.lexicon, language=draft.brief.language)
    deal = next(subject.find("deal"), None)
    cut = subject.tokens[deal.start].start if deal else len(words)
    return words[:cut].strip(), words[cut:]


def revise_named_place(draft: BriefDraft) -> None:
    """Read a place with no "in": "try Toledo", "change the place to Toledo", "the same for Valencia"."""
    request = draft.request
    first = request.skip(draft.lead_end(), "asking", "article")
    start = request.skip(after, "copula", "to", "for") if (after := request.at(first, "place_word")) else first
    is_named = after is not None and start > after
    name = place_at(request, start) if (is_named or draft.is_marked) and not draft.former_criterion else None
    if name is None or not request.is_content(start) or request.at(start, "vague", "not_a_subject"):
        return
    if not (request.closes(request.skip(name.end, "fine")) or starts_limit(request, name.end)):
        return
    is_local_name = start > 0 and draft.topic.is_local and request.is_proper_name(start) and not is_term(request, name)
    if is_named or draft.replaces_place or is_local_name or is_known_place(request, name):
        place, end = read_place(request, name)
        set_place(draft, place)
        draft.done(0, request.skip(end, "fine"))


def set_place(draft: BriefDraft, place: str) -> None:
    old = draft.brief.place
    if draft.is_addition and old and not draft.has_new_subject:
        place = old if stems(place) <= stems(old) else f"{old} or {place}"
    draft.change(place=old if old and fold(old) == fold(place) else place, anywhere=False)
