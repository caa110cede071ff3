"""Posts in the work's own thread, perhaps to one person's attention."""

from bot.agents.profiles import notice_address_of
from bot.flows.step_kind import Context, Done, Result, StepKind, StepWork
from bot.messages import Span, verbatim
from bot.web.mail import Mail, MailError, operators_account
from bot.wording import shorten

_UNVERIFIED = "\n(No e-mail notice went, since your address is not verified. See /mail notices.)"


class Notify(StepKind):
    """Post a message in this thread. A failure of its e-mail notice doesn't stop the run."""

    name = "notify"

    text: str = ""
    user: str = ""  # whom to mention, as "slack:U123"
    called: str = ""  # their name

    def describe(self) -> str:
        whom = f"Tell {self.called or self.user}" if self.user else "Post here"
        return f"{whom}: {self.text}" if self.text else whom

    def run(self, context: Context) -> Result:
        row, run = context.row, context.run
        before = {source.partition(".")[0] for source in row.step["after"]}
        level = context.store.runs.level(run.id, row.parent_id, row.round)
        findings = [
            each.note
            for each in level
            if each.step["id"] in before and ((each.outcome and not run.saved_by) or not self.text)
        ]
        text = "\n".join(filter(None, [self.text, *findings])) or "It is time."
        mention = [Span(self.called or self.user, user=self.user), Span(", ")] if self.user and not run.direct else []
        may_mail = bool(self.user and context.tools.settings.smtp)
        is_unverified = may_mail and notice_address_of(context.store, self.user, verified=False)
        context.say(*mention, verbatim(text), context.lateness, _UNVERIFIED if is_unverified else "")
        done = Done(text, "Posted.")
        address = notice_address_of(context.store, self.user) if may_mail and not context.is_held else None
        return StepWork(lambda: _mail_notice(context, address, text, done)) if address else done


async def _mail_notice(context: Context, address: str, text: str, done: Done) -> Done:
    body = f"{text}\n\nYou were mentioned in {context.run.platform}. Send me /mail notices off to stop these."
    try:
        if account := operators_account(context.tools.settings):
            await context.tools.mailer.send(account, Mail([address], f"Spadework: {shorten(text, 70)}", body))
    except MailError as fault:
        return Done(text, f"Posted, but the e-mail notice failed. {fault}")
    return done
