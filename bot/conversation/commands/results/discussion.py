"""A question that a model answers in prose, from a task's rows. Its answer is only ever shown."""

import re
from contextlib import suppress

from bot.agents.profiles import mail_account_of
from bot.conversation.command import Command, Effect
from bot.conversation.commands.plans.single_steps import Later
from bot.conversation.commands.results import answers
from bot.conversation.commands.results.dossier import RowContext, dossier_of
from bot.conversation.commands.results.rows import listed_rows
from bot.conversation.commands.tasks.choice import TaskCommand, numbered_task
from bot.conversation.deferral import ANSWERING, Details, pose
from bot.conversation.history import recent_messages
from bot.conversation.pending import PendingQuestion
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Utterance
from bot.language.plans.acts import ADDRESS
from bot.messages import Span, bold, verbatim
from bot.model.prompts.answers import ProseAnswer
from bot.notebook.query.views import View
from bot.tasks.kinds import task_kind
from bot.tasks.messages.view_text import why_buttons
from bot.wording import counted
from storage.tables import Task

_MOST_BUTTONS = 8
_WORDS_BESIDE_AN_ADDRESS = 4


class Discuss(TaskCommand):
    internal = True
    effect = Effect.SHOWS

    question: str
    view: View | None = None  # the rows that it is about, if not those just shown
    is_mail: bool = False
    to: str = ""

    def run(self, turn: Turn) -> None:
        task = self._task(turn)
        pose(turn, self.question, ANSWERING, Details(command=self.but(task=task.id if task else None)))

    def dossier(self, turn: Turn) -> RowContext:
        """Raises `Refusal`."""
        task = None if self.task is None else numbered_task(turn, self.task, manage=False)
        listed = {number: why.row for number, why in listed_rows(turn).items() if why.task == self.task}
        return dossier_of(turn, task, self.view, listed, recent_messages(turn, self.question))

    def show(self, dossier: RowContext, answer: ProseAnswer, turn: Turn) -> None:
        task = None if self.task is None else numbered_task(turn, self.task, manage=False)
        pieces: list[str | Span] = [verbatim(answer.text)]
        cited = {number: dossier.entries[number] for number in answer.cited}
        for number, entry in cited.items():
            pieces += [f"\n\n[{number}] ", bold(entry.title), verbatim(f"\n{entry.link}" if entry.link else "")]
        if answer.dropped:
            pieces.append(f"\n\nI left out {counted(answer.dropped, 'sentence')} that my rows did not bear out.")
        keyed = [(number, entry.key) for number, entry in cited.items() if entry.key][:_MOST_BUTTONS]
        buttons = (button for number, key in keyed if task for button in why_buttons(task, [key], number))
        if answer.text or cited:
            turn.say(*pieces, buttons=tuple(buttons))
        if answer.body:
            self._offer_mail(turn, Later(act="email", who=self.to, subject=answer.subject, text=answer.body))

    def do_without(self, why: str, turn: Turn) -> None:
        """With no answer, the rows are the next best thing."""
        turn.say(f"I can't answer that in words just now. {why}")
        if self.task is not None and not self.is_mail and task_kind(turn.store.tasks.existing(self.task)).has_rows:
            turn.run(answers.LookUp(task=self.task, view=self.view or View()))

    def _task(self, turn: Turn) -> Task | None:
        if self.task is not None:
            return numbered_task(turn, self.task, manage=False)
        latest = turn.own_tasks()[-1:]
        if latest and not task_kind(latest[0]).has_rows:
            return latest[0]
        with suppress(Refusal):
            return answers.task_meant(turn, None, self.question)
        return None

    def _offer_mail(self, turn: Turn, mail: Later) -> None:
        """An e-mail with no time is shown in full, and waits for Send."""
        has_account = mail_account_of(turn.store, turn.secret_store, turn.origin.user)
        if mail.who and has_account:
            turn.run(mail)
            return
        draft = verbatim(f"Subject: {mail.subject}\n\n{mail.text}\n\n")
        if has_account:
            turn.ask(Recipient(mail=mail), draft, "Nothing is sent yet. To send it, write the address that it is for.")
        else:
            turn.say(draft, "Nothing was sent. Copy it, or send me /mail to set the account that I may send from.")


class Recipient(PendingQuestion):
    """A page may name any address, so the user writes it."""

    mail: Later

    def read(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        addresses = re.findall(ADDRESS, said.typed)
        is_answer = addresses and len(said.typed.split()) <= len(addresses) + _WORDS_BESIDE_AN_ADDRESS
        return (self.mail.but(who=" ".join(addresses)),) if is_answer and not said.is_denial else ()
