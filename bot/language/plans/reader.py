"""Cuts a message into clauses and reads each."""

import re
from dataclasses import replace
from datetime import datetime

from bot.language.lexicon import Lexicon
from bot.language.plans.acts import act_of, new_list, the_task
from bot.language.plans.clause import ANYONE, ME, SAME_PERSON, Act, Ambiguous, Clause, Cue
from bot.language.plans.cues import as_condition, take_cue
from bot.language.plans.reminders import after_statement, before_event, by_its_parts, listed, parted
from bot.language.plans.research import read_order
from bot.language.plans.routines import plain_routine
from bot.language.plans.timing import Found, Timing, answered_time, timing_of
from bot.language.plans.words import Words, masked, reworded, search, whole, words_of
from bot.language.requests.parser import narrowed_request
from bot.language.talk import Talk
from bot.language.times import FoundMoment

MOST_CLAUSES = 30
_LONGEST_TIME = 6  # words
_LONG_GAP = re.compile(r"([\s,]{12})[\s,]+")  # patterns take quadratic time over one
_WHEN = 'When? For example: "tomorrow at 9", "in 20 minutes" or "every Monday at 9".'


def read_plan(text: str, now: datetime, lexicon: Lexicon, answer: str = "") -> list[Clause] | None:
    """None if the message is not about the future. Raises `Ambiguous`; `answer` replies to one about a time."""
    if clauses := _read(text, now, lexicon, answer):
        return clauses
    plain = by_its_parts(text.strip(), now, words_of(lexicon)) or plain_routine(text.strip(), now, words_of(lexicon))
    return _read(plain, now, lexicon, answer) if plain else None


def _read(text: str, now: datetime, lexicon: Lexicon, answer: str) -> list[Clause] | None:
    reader = _PlanReader(now, words_of(lexicon), answered_time(text, answer, now, lexicon) if answer else None)
    spelled = _spelled_out(_LONG_GAP.sub(r"\1", text.strip()), reader.words)
    for rewrite in (listed, before_event, after_statement, parted):
        spelled = rewrite(spelled, now, reader.words)
    first, *others = reader.pieces(spelled)
    texts = [first]
    for piece in others:
        if reader.stands_alone(piece, texts[-1]):
            texts.append(piece)
        else:
            texts[-1] += piece
    clauses: list[Clause | None] = []
    for each in texts:
        clauses.append(reader.clause(each, _last(clauses), may_answer=True))
    if clauses[0] is None and len(clauses) > 1 and (second := clauses[1]) and second.act is Act.SEARCH:
        # "Find plots in Madrid. Start this search at 2am."
        clauses[:2] = [replace(second, text=second.text or texts[0])]
    elif clauses[0] is None and len(clauses) > 1:
        is_request = whole(rf"(?:{reader.words('lead')}\s+)*{reader.words('seek')}\s.*", texts[0])
        clauses[0] = Clause(Act.SEARCH, text=texts[0]) if is_request else None
    read = [clause for clause in clauses if clause]
    if not any(clause.is_deferred or clause.act is Act.EMAIL for clause in read):
        return None
    if len(read) < len(clauses):
        lost = texts[clauses.index(None)].strip(" ,;.\n")
        raise Ambiguous(f"I can't tell what to do for “{lost[:80]}”.", about_time=False)
    return _joined(read)


def _last(clauses: list[Clause | None]) -> Clause | None:
    """The one that times count from. A wait for an answer has none, so that is the question before it."""
    last = clauses[-1] if clauses else None
    awaits_answer = last and last.act is Act.WAIT and last.cue and last.cue.is_answer
    return clauses[-2] if awaits_answer else last


def _joined(clauses: list[Clause]) -> list[Clause]:
    """In "wait for her reply, and if she hasn't answered by noon", the condition is that wait's own."""
    joined: list[Clause] = []
    for clause in clauses:
        wait, cue = joined[-1].cue if joined and joined[-1].act is Act.WAIT else None, clause.cue
        if (
            wait
            and cue
            and cue.who in (wait.who, SAME_PERSON, ANYONE)
            and (not (cue.keyword and wait.keyword) or cue.keyword == wait.keyword)
        ):
            deadline = cue.until or (None if cue.wanted else clause.at) or wait.until
            joined[-1] = replace(joined[-1], cue=replace(wait, until=deadline, keyword=wait.keyword or cue.keyword))
            clause = replace(clause, cue=None, branch=cue.wanted, at=None if clause.at == deadline else clause.at)
        joined.append(clause)
    return joined


def _spelled_out(text: str, words: Words) -> str:
    """Short forms, in the words of the steps that they stand for."""
    pause = rf"{words('pause')}(?P<task>(?:\s+{the_task(words)})?)"
    setting = rf"(?:{words('set_up')}\s+|set\s+)?(?:an?\s+)?"
    forms = {
        rf"{pause}\s+(?:until|till)\s+(?P<time>.+)": "pause{task}; resume{task} {time}",
        rf"{pause}\s+for\s+(?P<time>.+)": "pause{task}; resume{task} in {time}",
        rf"(?P<first>{words('pause')}\s.*?),?\s+and\s+(?P<second>{words('resume')}.*)": "{first}; then {second}",
        rf"{words('remind')}\s+(?P<time>(?:(?:at|in|on)\s|\d\d?(?::\d\d)?\s?[ap]m\b).+)": "remind me {time}",
        rf"{words('timer')}\s+(?P<time>.+)": "remind me in {time}",
        rf"{setting}(?P<time>\d+)[ -](?P<unit>\w+) timer": "remind me in {time} {unit}",
        rf"{words('snooze')}\s+(?:until|till)\s+(?P<time>.+)": "remind me {time}: again",
        rf"{words('snooze')}(?:\s+for)?\s+(?P<time>.+)": "remind me in {time}: again",
    }
    return reworded(text, forms, opening=rf"(?:{words('lead')},?\s+){{0,3}}") or text


class _PlanReader:
    def __init__(self, now: datetime, words: Words, answer: Found | None) -> None:
        self.words, self._now, self._answer = words, now, answer

    def pieces(self, text: str) -> list[str]:
        """Each starts with what parts it from the last, so that they can be joined again."""
        words = self.words
        opening = (
            rf"(?:{words('remind', 'tell', 'send')}\s+{words('me')}|send me|let me know|{words('if', 'when', 'wait')})"
        )
        parting = "|".join(
            (
                r";\s*|(?<![ap]\.m)[.!]\s+|\n+",
                rf",?\s+(?={words('then', 'if_not')})(?<!and )",
                rf",?\s+and\s+(?={opening}|{words('begin')}\s+{the_task(words)})",
                rf",\s+(?=(?:but\s+)?{words('begin', 'wait')})",
            )
        )
        starts = [cut.start() for cut in re.finditer(parting, masked(text), re.IGNORECASE)]
        starts = [at for at in starts[:MOST_CLAUSES] if at]
        pieces = [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]
        joined = pieces[:1]
        for piece in pieces[1:]:
            if self._is_bare_condition(joined[-1]):  # in "if she replies, then tell me", the second half is its own
                joined[-1] += piece
            else:
                joined.append(piece)
        return joined

    def stands_alone(self, piece: str, last: str) -> bool:
        """Else it is more of a text, as "Tell me by Friday" is in an e-mail."""
        if not piece.startswith(";") and search(r"@\S+[^:]{0,200}:\s", last):
            opening = self.words("remind", "reminder", "email", "if", "unless", "when", "wait")
            rest, follows, branch = self._opened(piece)
            if not (follows or branch is not None or whole(rf"{opening}.*", rest)):
                return False
        try:
            clause = self.clause(piece)
        except Ambiguous:
            return True
        return bool(clause and (clause.is_deferred or clause.follows))

    def clause(self, text: str, last: Clause | None = None, *, may_answer: bool = False) -> Clause | None:
        words = self.words
        text, follows, branch = self._opened(text)
        start, text = self._start_of_wait(text)
        waited = as_condition(text.rstrip(". "), words)
        order = read_order(text, self._now, words)  # its question may hold an "if" or a "when" of its own
        cue, text, doubt = (None, text, "") if order else take_cue(waited or text, self._now, words, last, start)
        if cue and doubt:
            cue = replace(cue, until=self._answered(Timing(text), doubt, may_answer=may_answer).at)
        if cue and waited:
            return Clause(Act.WAIT, cue=cue, at=start, follows=follows, branch=branch)
        order = read_order(self._opened(text)[0], self._now, words) if cue else order
        is_check = bool(cue and search(rf"(?:^|\s){words('check')}\W*$|^{words('check')}\s", self._opened(text)[0]))
        is_after_cue = cue and (cue.wanted or cue.until) and not is_check
        timing = timing_of(
            order.when if order else self._opened(text)[0],
            self._now,
            words,
            follows=bool((last and follows) or branch is not None or is_after_cue),
            last=last.at if last and follows else None,
        )
        is_tied = bool(cue or follows or branch is not None)
        clause = Clause(Act.RESEARCH, text=order.question) if order else self._act(timing, cue, is_tied=is_tied)
        if clause is None:
            return None
        may_hold_doubt = timing.doubt and not order
        marker = search(rf"{words('to', 'saying', 'about')}\s|:\s", clause.text) if may_hold_doubt else None
        if marker and timing_of(clause.text[: marker.start()], self._now, words).doubt:
            clause = replace(clause, text=clause.text[marker.end() :])
        lacks_time = clause.needs_time and not (timing.at or timing.delay or timing.recurrence or is_tied)
        if lacks_time and whole(rf"{words('question')}\s.*", clause.text):  # "remind me what the criteria are"
            return None
        if timing.doubt or lacks_time:
            timing = self._answered(timing, timing.doubt or _WHEN, may_answer=may_answer)
        if cue and not (cue.wanted or cue.until or timing.at or clause.act is Act.CHECK):
            cue = replace(cue, until=self._answered(timing, "By when?", may_answer=may_answer).at)
        clause = replace(clause, at=timing.at, delay=timing.delay, recurrence=timing.recurrence)
        return replace(clause, cue=cue, follows=follows, branch=branch)

    def _start_of_wait(self, text: str) -> tuple[datetime | None, str]:
        """Of "tomorrow at 9, wait for Anna to reply", with the words after that time."""
        wait = search(rf"(?<=[\s,]){self.words('wait')}", text)
        timing = timing_of(text[: wait.start()].strip(" ,"), self._now, self.words) if wait else None
        return (timing.at, text[wait.start() :]) if wait and timing and timing.at and not timing.rest else (None, text)

    def _act(self, timing: Timing, cue: Cue | None, *, is_tied: bool) -> Clause | None:
        """`is_tied` to another step or to a condition, it is surely an order, however loosely it is put."""
        words, rest = self.words, self._opened(timing.rest)[0]
        if cue and words.are(rest, "check"):
            return Clause(Act.CHECK)
        clause = act_of(rest, words)
        is_placed = is_tied or timing.leads or (timing.recurrence and timing.closes)
        if is_placed and (clause is None or clause.is_loose) and whole(rf"{words('seek')}\s.*|{new_list(words)}", rest):
            is_of_news = timing.recurrence and whole(rf"{words('seek')}(?:\s+me)?\s+{words('new')}\s+(.+)", rest)
            return Clause(Act.SEARCH, text=f"find {is_of_news[1]}" if is_of_news else rest, only_news=bool(is_of_news))
        if timing.recurrence and (clause is None or clause.is_loose) and (watched := self._standing_search(rest)):
            return watched
        if clause is None and (timing.at or is_tied) and whole(r"e-?mail \w+(?: \w+)?(?::| about| saying) .*", rest):
            raise Ambiguous("I know nobody's e-mail address, so write it out.", about_time=False)
        if clause is None and timing.doubt:
            clause = self._despite_doubt(rest)
        if clause and clause.is_loose and not is_tied:
            precedes_text = (timing.at or timing.recurrence) and clause.text.partition(" ")[0] not in timing.before
            return clause if precedes_text or (timing.closes and clause.who != ME) else None
        return clause

    def _standing_search(self, text: str) -> Clause | None:
        """Of "send me new jobs in Berlin", with a rhythm. After "find", the rhythm would be a criterion."""
        words = self.words
        said = whole(
            rf"(?P<verb>{words('deliver')}\s+)?(?:(?:the|any|all)\s+)?(?P<new>{words('new')}\s+)?(?P<sought>.+)", text
        )
        if not (said and (said["verb"] or said["new"])) or search(rf"^{words('seek')}", said["sought"]):
            return None
        request = f"find {said['sought']}"
        is_named = said["verb"] and said["new"] and Talk(said["sought"], words.lexicon).telling(None, "rows", "file")
        is_request = bool(is_named) or narrowed_request(request, words.lexicon) is not None
        return Clause(Act.SEARCH, text=request, only_news=bool(said["new"])) if is_request else None

    def _despite_doubt(self, text: str) -> Clause | None:
        """The act of a clause whose time could not be read, and so still stands at its start or its end."""
        parts = text.split()
        for count in range(1, min(len(parts), _LONGEST_TIME + 1)):
            for time, rest in ((parts[:count], parts[count:]), (parts[-count:], parts[:-count])):
                if (clause := act_of(" ".join(rest).strip(","), self.words)) and timing_of(
                    " ".join(time), self._now, self.words
                ).doubt:
                    return clause
        return None

    def _opened(self, text: str) -> tuple[str, bool, bool | None]:
        """Without its opening words, and whether they say "then", and "if so" or "if not"."""
        words = self.words
        said = whole(
            rf"(?:[\s;.,!]|but\b|{words('lead')})*(?P<then>{words('then')})?[\s,]*"
            rf"(?:(?P<so>{words('if_so')})|(?P<not>{words('if_not')}))?(?(so)(?!\s+{words('reply', 'say')}))"
            rf"(?(not)(?!\s+{words('reply', 'say')}))(?:[\s,]|{words('lead')}|then\b)*"
            rf"(?P<rest>.*?)(?:,?\s+please|\s?[,.!?]\s+{words('thanks')})?[\s?!]*",
            text,
        )
        assert said
        return said["rest"], bool(said["then"]), True if said["so"] else False if said["not"] else None

    def _is_bare_condition(self, piece: str) -> bool:
        opens = whole(rf"{self.words('if', 'unless', 'when')}\s.*", self._opened(piece)[0])
        return bool(opens) and not take_cue(self._opened(piece)[0], self._now, self.words)[1]

    def _answered(self, timing: Timing, question: str, *, may_answer: bool) -> Timing:
        if not (may_answer and (answer := self._answer)):
            raise Ambiguous(question)
        self._answer = None
        if isinstance(answer, FoundMoment):
            return Timing(timing.rest, at=answer.at)
        return Timing(timing.rest, recurrence=answer.recurrence)
