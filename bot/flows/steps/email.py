"""Sends an e-mail through its author's own account."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from pydantic import BaseModel

from bot.agents.profiles import mail_account_of
from bot.flows.execution import outbound
from bot.flows.graph import RunCause
from bot.flows.step_kind import Ask, Context, Done, Result, StepFailed, StepGap, StepKind, StepWork, Then
from bot.flows.steps.tasks import file_format, task_for
from bot.language.mail_drafts import instruction_in
from bot.messages import Button
from bot.notebook.export.files import CardExport
from bot.tasks.kinds import task_kind
from bot.tasks.research.files import write_files
from bot.web.addresses import site_of
from bot.web.mail import Mail, MailAccount, MailError, SignInRefused, parse_account
from storage.store import Store
from storage.tables import Json, StepRun

DRAFT_SECONDS = 600  # an author needs this long to notice words that are not theirs


class MailConsent(BaseModel):
    """A plan's inputs: the ids of its e-mail steps, by what their author has agreed to."""

    approved: list[str] = []  # by the request, which gave the addresses
    drafted: list[str] | None = None  # the words are the bot's; None in a plan that was stored before it drafted any
    editing: list[str] = []


def edit_button(row: StepRun, label: str = "Edit") -> Button:
    return Button(label, f"/reword {row.id}")


class Email(StepKind):
    """Send an e-mail from the author's own account. It asks first each time."""

    name = "email"
    needs = ("mail",)
    reaches_hosts = True

    to: tuple[str, ...]
    subject: str
    body: str
    attach: int | None = None  # the task whose file goes with it
    format: Literal["xlsx", "csv"] = "xlsx"

    def describe(self) -> str:
        return f"E-mail {', '.join(self.to)}: {self.subject}"

    @property
    def in_full(self) -> str:
        attached = f"\nAttached: the {self.format} file of task {self.attach}" if self.attach else ""
        return f"To: {', '.join(self.to)}\nSubject: {self.subject}{attached}\n\n{self.body}"

    @classmethod
    def may_act_outside(cls, settings: Json) -> bool:
        return True

    def run(self, context: Context) -> Result:
        stored = mail_account_of(context.store, context.tools.secret_store, context.run.author)
        if stored is None:
            return StepGap("You have no mail account set. Send me /mail to set one.")
        if self.attach and task_for(context, self.attach) is None:
            return StepFailed(f"You have no task {self.attach} whose file could be attached.")
        account = parse_account(stored)
        shown = f"Message to send\nFrom: {account.sender}\n{self.in_full}"
        hosts = [account.host, *(address.rpartition("@")[2] for address in self.to)]
        if held := outbound.hold(context, (site_of(f"https://{host}") for host in hosts), shown):
            return held
        is_plan = context.run.cause == RunCause.PLAN
        is_approved = context.is_approved(shown) or (is_plan and self._was_requested(context))
        # It goes in its author's name, so another admin's yes is not enough.
        is_approved |= context.is_cleared and context.was_answered_by_author
        if not is_approved or context.is_held:
            edit = (edit_button(context.row),) if is_plan else ()
            return Ask(shown, StepGap("the e-mail was not sent."), ("Send", "Don't send"), more_buttons=edit)
        return StepWork(partial(self._send, context, account), acts_outside=True)

    def _was_requested(self, context: Context) -> bool:
        run, step = context.run, context.row.step
        consent = MailConsent.model_validate(run.inputs)
        if consent.drafted is None and instruction_in(self.body, context.tools.lexicon, is_dictated=False):
            return False
        is_soon = (step["at"] or context.store.now) - run.due_at <= DRAFT_SECONDS
        is_unread = is_soon and step["id"] in (consent.drafted or ())
        return step["id"] in consent.approved and step["id"] not in consent.editing and not is_unread

    async def _send(self, context: Context, account: MailAccount) -> Result:
        with TemporaryDirectory() as folder:
            files = await context.tools.database.read(partial(self._files, context, Path(folder)))
            try:
                await context.tools.mailer.send(account, Mail(self.to, self.subject, self.body, files))
            except SignInRefused as fault:
                return StepGap(f"{fault} Send me /mail to set the account again.")
            except MailError as fault:
                return StepFailed(str(fault))
        return Then(self._confirm)

    def _confirm(self, context: Context) -> Done:
        note = f"I sent the e-mail “{self.subject}” to {', '.join(self.to)}."
        if context.run.cause == RunCause.PLAN:
            context.say(note, context.lateness)
        return Done({"text": note}, note)

    def _files(self, context: Context, folder: Path, store: Store) -> list[Path]:
        if not self.attach:
            return []
        if not task_kind(task := store.tasks.existing(self.attach)).has_rows:
            return write_files(store, context.tools.settings, task.id, file_format(task, self.format), folder)
        export = CardExport(store, context.tools.settings, context.run.agent_id, [self.attach])
        export.write(path := folder / f"{export.name}.{self.format}")
        return [path]
