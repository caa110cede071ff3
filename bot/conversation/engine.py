"""The one engine behind every platform. An event's inbox row, its effects and its replies commit together."""

import logging
from collections.abc import Callable
from functools import partial

from bot.agents.profiles import note_profile
from bot.agents.roles import TERMINAL_USER, Role, identify, note_membership
from bot.agents.secrets import SecretStore
from bot.conversation import missed
from bot.conversation.commands.tasks.status import panel
from bot.conversation.commands.uploads.files import Uploads
from bot.conversation.history import remember
from bot.conversation.leaks import screen
from bot.conversation.model_job import ModelJob
from bot.conversation.pending import question_of
from bot.conversation.router import route
from bot.conversation.turn import OUR_FAULT, Refusal, Turn, private_line
from bot.language.lexicon import Lexicon
from bot.messages import Event, Left, Message, Moved, Origin, Press, Receipt, Reply, Submission, reply
from bot.model.client import ModelClient
from bot.priority import CrawlGate
from bot.settings import Settings
from bot.tasks.messages.reports import status_of, topic_of
from storage.database import Database
from storage.errors import StorageError
from storage.store import Store
from storage.tables import Received

log = logging.getLogger(__name__)

_QUESTION_SECONDS = 3600
UserEvent = Message | Press | Submission


class Engine:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        lexicon: Lexicon,
        secret_store: SecretStore,
        model: ModelClient,
        gate: CrawlGate,
    ) -> None:
        self._settings, self._database, self._lexicon = settings, database, lexicon
        self._secret_store, self._uploads = secret_store, Uploads(settings, database)
        self._gate = gate
        self.interpret = ModelJob(database, model, self._turn).interpret

    async def receive(self, event: Event) -> Receipt:
        """Raises only `StorageError`, in which case nothing was stored and the event may come again."""
        if isinstance(event, Moved | Left):
            await self._database.write(partial(_note_change, event))
            return Receipt()
        if not isinstance(event, Message) or event.addressed:
            self._gate.pause()
        try:
            return await self._database.write(partial(self._once, event, await self._handler(event)))
        except StorageError:
            raise
        except Exception:
            log.exception("Could not handle %s", event.origin.delivery)
            return await self._database.write(partial(self._once, event, _apologise))

    async def panel(self, origin: Origin) -> list[Reply]:
        def look(store: Store) -> list[Reply]:
            turn = self._turn(store, origin)
            return [reply(private_line(origin.user))] if turn.person.role is Role.STRANGER else panel(turn)

        return await self._database.read_short(look)

    async def task_choices(self, origin: Origin) -> list[tuple[int, str]]:
        tasks = await self._database.read_short(lambda store: self._turn(store, origin).visible_tasks())
        return [(task.id, f"{topic_of(task)} ({status_of(task)})") for task in reversed(tasks)]

    async def _handler(self, event: UserEvent) -> Callable[[Turn, UserEvent], None]:
        """A file is fetched before the transaction, and only for someone who may send one."""
        turn_in = partial(self._turn, origin=event.origin)
        step = await self._uploads.prepare(event, turn_in) if isinstance(event, Message) else None
        return (lambda turn, event: step(turn)) if step else route

    def _turn(self, store: Store, origin: Origin) -> Turn:
        agent = store.agents.of_chat(origin.address.platform, origin.address.chat)
        person = identify(store, self._settings, origin, agent)
        return Turn(store, self._settings, self._lexicon, self._secret_store, origin, agent, person)

    def _once(self, event: UserEvent, handle: Callable[[Turn, UserEvent], None], store: Store) -> Receipt:
        origin, limit = event.origin, self._settings.messages_per_minute
        if earlier := store.chats.received(origin.address.platform, origin.delivery):
            return Receipt(erase=earlier.erase)
        note_membership(store, origin)
        overheard = isinstance(event, Message) and not event.addressed
        turn = self._turn(store, origin)
        if isinstance(event, Message) and overheard and not _takes_part(store, origin):
            remember(turn, event)
            return Receipt()
        sent = 0 if origin.user == TERMINAL_USER else store.chats.count_received(origin.user, store.now - 60)
        if turn.person.role is not Role.STRANGER:
            note_profile(store, origin)
        turn.can_show_form = isinstance(event, Press) and event.can_show_form
        try:
            if sent > limit:  # they have been told
                return Receipt()
            if sent == limit:
                raise Refusal(f"That is more than {limit} messages in a minute. Wait a minute, then send it again.")
            self._take_question(turn, overheard, event.missed_at if isinstance(event, Message) else None)
            self._check_size(turn, event)
            screen(turn, event)
            if isinstance(event, Message) and missed.is_stale(event, store.now) and not turn.question:
                missed.offer(turn, event)
            else:
                handle(turn, event)
        except Refusal as refusal:
            turn.refuse(refusal)
        if isinstance(event, Message) and sent < limit:
            remember(turn, event)
        erase = turn.receipt.erase
        store.add(
            Received(
                platform=origin.address.platform, delivery=origin.delivery, user=origin.user, at=store.now, erase=erase
            )
        )
        return turn.receipt

    @staticmethod
    def _take_question(turn: Turn, overheard: bool, missed_at: float | None) -> None:
        """A question is open for the user's next message only."""
        chats, origin = turn.store.chats, turn.origin
        question = chats.question(origin.user, origin.address)
        if question and missed_at is not None and missed_at < question.asked_at:
            return  # its author had not seen the question
        if question and (question.thread == origin.address.thread or not overheard):
            chats.forget_question(origin.user, origin.address)
            asked = question_of(question)
            # A secret that comes late is still a secret.
            if asked and (asked.is_secret or turn.store.now - question.asked_at < _QUESTION_SECONDS):
                turn.question = asked

    def _check_size(self, turn: Turn, event: UserEvent) -> None:
        limit = self._settings.max_message_chars
        length = len(event.action if isinstance(event, Press) else event.text)
        if length > limit:
            turn.receipt = Receipt(erase=bool(turn.question and turn.question.is_secret))
            raise Refusal(f"That message has {length:,} characters, and I read up to {limit:,}. Send a shorter one.")


def _takes_part(store: Store, origin: Origin) -> bool:
    """Whether the bot has spoken in this thread, or waits for this user's answer right here."""
    question = store.chats.question(origin.user, origin.address)
    if question and question.thread == origin.address.thread and store.now - question.asked_at < _QUESTION_SECONDS:
        return True
    # A Telegram topic is a room of its own, not a thread under one message.
    in_thread = origin.address.thread and origin.address.platform != "telegram"
    return bool(in_thread and store.chats.latest(origin.address, 1))


def _apologise(turn: Turn, event: object) -> None:
    turn.receipt = Receipt(erase=bool(turn.question and turn.question.is_secret))
    raise Refusal(OUR_FAULT)


def _note_change(event: Moved | Left, store: Store) -> None:
    if isinstance(event, Moved):
        store.chats.move(event.platform, event.old_chat, event.new_chat)
    else:
        store.people.leave(event.user, event.space)
