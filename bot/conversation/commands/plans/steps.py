"""Turns the clauses of a message into steps, with its people and tasks looked up."""

from dataclasses import dataclass, field
from typing import Any

from bot.agents.profiles import mail_account_of, notice_address_of
from bot.conversation.commands.tasks.choice import named_by, numbered_task
from bot.conversation.history import opens_its_thread, participant
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.references import stems
from bot.flows.graph import Step
from bot.flows.steps.email import MailConsent
from bot.language.mail_drafts import MailDraft, draft
from bot.language.plans import Act, Clause, Cue
from bot.language.plans.clause import ANYONE, EVERYONE, ME, SAME_PERSON
from bot.language.plans.words import words_of
from bot.language.requests.parser import NoSubject, read_request
from bot.language.research.questions import NoQuestion, read_question
from bot.outbox import reply_of
from bot.tasks.state import Status
from bot.web.mail import MAX_RECIPIENTS, is_mail_address, parse_account
from bot.wording import shorten
from storage.tables import Task

Settings = dict[str, Any]
_SUBJECT_CHARS = 60
_RECENT_MESSAGES = 10
_REMINDER = "Reminder: "
_ONLY_A_FILE = MailDraft("The spreadsheet", "The spreadsheet is attached.")


@dataclass
class Composer:
    turn: Turn
    steps: list[Step] = field(default_factory=list)
    consent: MailConsent = field(default_factory=lambda: MailConsent(drafted=[]))
    to_hold: list[Task] = field(default_factory=list)  # running tasks that are to start later instead
    _person: Settings = field(default_factory=dict)  # the last one named
    _cue_step: str = ""
    _last_text: str = ""  # of a notice

    def add(self, clause: Clause) -> None:
        after, at = self._opening(clause), clause.at.timestamp() if clause.at else None
        if cue := clause.cue:
            is_check = clause.act is Act.CHECK
            until = cue.until.timestamp() if cue.until else None if clause.act is Act.WAIT else at
            times = {} if is_check else {"until": until}
            if is_check and clause.delay:
                after = (self._step("delay", {"seconds": clause.delay.total_seconds()}, after),)
            self._cue_step = self._step(
                "history" if is_check else "wait",
                self._listening(cue) | times,
                after,
                (at or until) if is_check else at if clause.act is Act.WAIT else None,
            )
            after = (f"{self._cue_step}.{'yes' if cue.wanted else 'no'}",)
        if clause.delay and clause.act is not Act.CHECK:
            after = (self._step("delay", {"seconds": clause.delay.total_seconds()}, after),)
        if clause.act not in (Act.WAIT, Act.CHECK):
            for kind, settings in self.actions(clause):
                self._step(kind, settings, after, at)
            if clause.act is Act.EMAIL and (at or after):
                self.consent.approved.append(self.steps[-1].id)
                if not clause.text:
                    self.consent.drafted = [*(self.consent.drafted or ()), self.steps[-1].id]

    def finished(self) -> list[Step]:
        """A wait or check that nothing depends on ends by telling its author what it found."""
        depended = {source for step in self.steps for source, _ in step.edges}
        for step in list(self.steps):
            if step.kind in ("wait", "history") and step.id not in depended:
                self._step("notify", self._whom(ME), (step.id,))
        return self.steps

    def actions(self, clause: Clause) -> list[tuple[str, Settings]]:
        """The kind and settings of each step that a clause's act takes."""
        match clause.act:
            case Act.NOTIFY if clause.own_text and not self._is_here(clause.who):
                return [("notify", self._whom(ME) | {"text": f"{_REMINDER}{clause.own_text}"})]
            case Act.NOTIFY:
                people = (clause.who, *clause.others)
                return [("notify", self._whom(who) | {"text": self._notice(clause, who)}) for who in people]
            case Act.EMAIL:
                return [("email", self._mail(clause))]
            case Act.SEARCH if clause.text:
                return [("task", {"request": self.request(clause.text), "wait": False})]
            case Act.RESEARCH:
                return [("research", {"question": self.question(clause.text), "wait": False})]
            case Act.EXPORT | Act.PROGRESS:
                started = [step.id for step in self.steps if step.kind in ("task", "research")]
                task = started[-1] if started and clause.task is None else self.task(clause, manage=False).id
                if self.steps and (last := self.steps[-1]).kind == "research" and task == last.id and not clause.at:
                    self.steps[-1] = last.model_copy(update={"settings": last.settings | {"wait": True}})
                report = ("task_report", {"task": task, "format": clause.format})
                if not clause.who:
                    return [report]
                return [("notify", self._whom(clause.who) | {"text": f"{self._author} sends you this file."}), report]
        found = self.task(clause, manage=True)
        if clause.act is Act.SEARCH and found.status == Status.RUNNING:
            self.to_hold.append(found)
        return [("steer", {"task": found.id, "action": "pause" if clause.act is Act.PAUSE else "continue"})]

    def task(self, clause: Clause, *, manage: bool) -> Task:
        """The one named, or else the speaker's latest. The plan shows which."""
        if clause.task is not None:
            return numbered_task(self.turn, clause.task, manage=manage)
        own = [task for task in self.turn.own_tasks() if not manage or task.status != Status.CANCELLED]
        if not own:
            raise Refusal(
                'You have no task that this could be about. To start one later: "at 2am, find plots in Madrid".'
            )
        here = [
            task
            for task in own
            if (task.chat, task.thread) == (self.turn.origin.address.chat, self.turn.origin.address.thread)
        ]
        return (named_by(stems(clause.text), own) or here or own)[-1]

    def _opening(self, clause: Clause) -> tuple[str, ...]:
        if clause.branch is not None:
            if not self._cue_step:
                raise Refusal("I can't tell what “if so” or “if not” refers to. Put a wait or a check before it.")
            return (f"{self._cue_step}.{'yes' if clause.branch else 'no'}",)
        follows = clause.follows or (clause.cue.is_answer if clause.cue else clause.delay)
        if not (self.steps and follows):
            return ()
        last = self.steps[-1]
        return (f"{last.id}.yes" if last.kind == "wait" else last.id,)

    def _step(self, kind: str, settings: Settings, after: tuple[str, ...], at: float | None = None) -> str:
        self.steps.append(Step(id=str(len(self.steps) + 1), kind=kind, settings=settings, after=after, at=at))
        return self.steps[-1].id

    def _listening(self, cue: Cue) -> Settings:
        sought = {"keyword": cue.keyword, "any_mention": cue.any_mention}
        return self._whom(cue.who) | sought | {"with_channel": opens_its_thread(self.turn)}

    def _whom(self, who: str) -> Settings:
        origin = self.turn.origin
        if who in (ANYONE, EVERYONE):
            return {}
        if who == ME:
            return {"user": origin.user, "called": origin.name}
        if who != SAME_PERSON:
            self._person = dict(zip(("user", "called"), participant(self.turn, who), strict=True))
        elif not self._person:
            raise Refusal("I can't tell who is meant. Say it again with their name.")
        return self._person

    def _is_here(self, who: str) -> bool:
        if who in (ME, EVERYONE) or (who == SAME_PERSON and self._person):
            return True
        try:
            participant(self.turn, who)
        except Refusal:
            return False
        return True

    @property
    def _author(self) -> str:
        return self.turn.origin.name or "someone here"

    def _notice(self, clause: Clause, who: str) -> str:
        """Words for another person carry their author's name, or they would read as the bot's own."""
        text = clause.text
        if words_of(self.turn.lexicon).are(text, "again"):
            text = self._last_text or self._last_reminder()
        self._last_text = text
        if not (text or clause.needs_time or who in (ME, EVERYONE)):
            return f"{self._author} is waiting to hear from you."
        if not clause.needs_time:
            return f"From {self._author}: {text}" if text and who not in (ME, EVERYONE) else text
        source = "" if who == ME else f" from {self._author}"
        return f"Reminder{source}: {text}" if text else f"Reminder{source}."

    def _last_reminder(self) -> str:
        origin = self.turn.origin
        recent = self.turn.store.chats.latest(origin.address, _RECENT_MESSAGES)
        texts = (reply_of(outgoing).text for outgoing in recent if outgoing.requester == origin.user)
        return next((text.partition(_REMINDER)[2].partition("\n")[0] for text in texts if _REMINDER in text), "")

    def request(self, text: str) -> str:
        try:
            read_request(text, self.turn.lexicon)
        except NoSubject:
            raise Refusal('I can\'t tell what to look for. Try: "at 2am, find plots in Madrid".') from None
        return text

    def question(self, text: str) -> str:
        try:
            read_question(text, self.turn.lexicon)
        except NoQuestion as fault:
            raise Refusal(str(fault)) from None
        return text

    def _mail(self, clause: Clause) -> Settings:
        turn = self.turn
        to = [self._own_address()] if clause.who == ME else clause.who.split()
        if len(to) > MAX_RECIPIENTS or not all(map(is_mail_address, to)):
            raise Refusal(f"Give 1 to {MAX_RECIPIENTS} plain addresses, such as ana@example.com.")
        if not (clause.text or clause.topic or clause.instruction or clause.format):
            raise Refusal("What should it say? For example: e-mail ana@example.com about the quote: it is ready.")
        attach = self.task(clause, manage=False).id if clause.format else None
        if clause.text:
            subject, body = clause.topic or shorten(clause.text.partition("\n")[0], _SUBJECT_CHARS), clause.text
        else:
            has_words = clause.topic or clause.instruction
            subject, sentence = draft(clause.instruction, clause.topic, turn.lexicon) if has_words else _ONLY_A_FILE
            body = f"Hello,\n\n{sentence}\n\n{turn.origin.name}".strip()
        mail = {"to": to, "subject": " ".join(f"{subject[0].upper()}{subject[1:]}".split()), "body": body}
        return mail | ({"attach": attach, "format": clause.format} if attach else {})

    def _own_address(self) -> str:
        store, user = self.turn.store, self.turn.origin.user
        account = mail_account_of(store, self.turn.secret_store, user)
        if address := notice_address_of(store, user) or (account and parse_account(account).sender):
            return address
        raise Refusal("I don't know your address. Write it out, or send /mail to set your account.")
