"""Waits for a reply or a keyword in the work's own thread, or looks for one in its history."""

from typing import ClassVar

from bot.flows.step_kind import MESSAGE, Context, Done, Result, StepKind, Wait
from bot.language.assertions import mentions, states
from bot.outbox import address_of
from bot.wording import shorten
from storage.tables import Remark

_QUOTED_CHARS = 300


class _Listening(StepKind):
    branches: ClassVar[tuple[str, ...]] = ("yes", "no")

    user: str = ""  # as "slack:U123"; if empty, anyone
    called: str = ""  # their name
    keyword: str = ""
    any_mention: bool = False  # else a denial of the keyword, a question about it or a condition doesn't count
    with_channel: bool = False  # the channel around the thread counts too

    @property
    def _who(self) -> str:
        return self.called or self.user or "anyone"

    def _first(self, context: Context, since: float) -> Remark | None:
        """A reply is someone else's; a keyword may be anyone's. The request itself is neither."""
        run = context.run
        for remark in context.store.history.at(address_of(run), since, with_channel=self.with_channel):
            is_theirs = remark.user == self.user if self.user else bool(self.keyword) or remark.user != run.author
            is_request = remark.user == run.author and remark.at == run.due_at
            if is_theirs and not is_request and self._holds(remark.text, context):
                return remark
        return None

    def _holds(self, text: str, context: Context) -> bool:
        return mentions(text, self.keyword) if self.any_mention else states(text, self.keyword, context.tools.lexicon)

    def _verdict(self, remark: Remark | None, by: str) -> Done:
        if remark:
            note = f"{remark.name or remark.user} wrote: {shorten(remark.text, _QUOTED_CHARS)}"
            return Done({"user": remark.user, "text": remark.text}, note, "yes")
        deed = f"said “{self.keyword}”" if self.keyword else "replied"
        return Done(None, f"{f'{self._who} had not' if self.user else 'Nobody had'} {deed} here by {by}.", "no")


class WaitForMessage(_Listening):
    """Wait for a reply or a keyword in this thread. Takes the branch `no` at its deadline."""

    name = "wait"

    until: float | None = None
    seconds: float | None = None  # a deadline counted from the start of the wait

    def describe(self) -> str:
        return f"Wait for {self._who} to {f'say “{self.keyword}”' if self.keyword else 'reply'} here"

    def run(self, context: Context) -> Result:
        # A plan's first steps begin a moment after it was made, and a quick reply must not fall between.
        since = (
            (context.row.started_at or 0) if context.row.step["after"] or context.row.step["at"] else context.run.due_at
        )
        until = self.until or (self.seconds and since + self.seconds) or None
        # What was sent while the bot was stopped arrives late, and may well have been in time.
        remark = self._first(context, since)
        if remark or (until and context.store.now >= until):
            return self._verdict(remark, context.moment(until or 0))
        return Wait(until, MESSAGE)


class CheckHistory(_Listening):
    """Look in this thread's history for a keyword, or for a reply since the run began."""

    name = "history"

    def describe(self) -> str:
        return f"Check whether {self._who} has {f'said “{self.keyword}”' if self.keyword else 'replied'} here"

    def run(self, context: Context) -> Result:
        now = context.store.now
        since = now - context.tools.settings.history_days * 86_400 if self.keyword else context.run.due_at
        return self._verdict(self._first(context, since), context.moment(now))
