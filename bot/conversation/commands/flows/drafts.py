"""Building a flow in chat: one draft a person, changed by commands, by a file or in words, and then saved."""

import json
import re
import shlex
from typing import Any

import yaml

from bot.agents.allow_list import allow_list_of
from bot.agents.profiles import mail_account_of
from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.deferral import pose
from bot.conversation.pending import PendingQuestion
from bot.conversation.recent_work import recent_buttons
from bot.conversation.turn import Refusal, Turn
from bot.conversation.understanding.utterance import Utterance
from bot.flows.editor import edits
from bot.flows.editor.picture import outline, picture_of
from bot.flows.editor.validation import faults_of, rights_faults, schedule_faults, setup_faults
from bot.flows.files import FlowError, flow_text, read_flow, version_of
from bot.flows.graph import STANDING, Flow, all_steps
from bot.flows.schedules import goal_of
from bot.language.credentials import credential_fault
from bot.language.lexicon import fold
from bot.messages import Button, Receipt, bold
from bot.model.client import may_use_model
from bot.wording import counted
from storage.tables import FlowDraft, Json, SavedFlow

NEW, CHANGE = "new flow", "change flow"  # the purposes of messages that wait for a model
BY_HAND = (
    'Say "make a workflow" to build one with buttons. With commands, start from /draft new NAME or /draft example NAME.'
)
USAGE = (
    "Change it with /draft and one of: add KIND [as ID] [after STEP | in STEP] [name=value ...], set STEP NAME VALUE, "
    "connect STEP STEP, disconnect STEP STEP, remove STEP, name TEXT, description TEXT, save, file, discard."
)
_NAME_CHARS, _FAULTS_SHOWN, _MOST_STEPS = 60, 10, 100
_EDIT_VERBS = {"add", "insert", "remove", "connect", "disconnect", "set", "change", "replace", "make", "use", "move"}
_ADD = re.compile(r"(\w+)(?:\s+as\s+(\w+))?(?:\s+(after|in)\s+(?:step\s+)?([\w.]+))?((?:\s+\w+=.*)?)", re.DOTALL)
_PLAIN_DATA = re.compile(r"-?\d+(?:\.\d+)?|true|false|\[[^*&!]{0,2000}\]|\{(?![{%])[^*&!]{0,2000}\}", re.DOTALL)


def draft_of(turn: Turn) -> FlowDraft | None:
    return turn.store.runs.draft(turn.agent.id, turn.origin.user)


class DraftShown(PendingQuestion):
    """A message that opens with a verb such as "add" changes the draft."""

    def answer(self, turn: Turn, said: Utterance) -> tuple[Command, ...]:
        is_label = any(said.is_label(label) for buttons in recent_buttons(turn) for label, _ in buttons)
        is_edit = not _EDIT_VERBS.isdisjoint(said.text.lower().split()[:1]) and not is_label
        return (command_for(said.text),) if is_edit and not (said.command and said.command.role is Role.MEMBER) else ()


class DraftCommand(Command, abstract=True):
    role = Role.MEMBER

    def run(self, turn: Turn) -> None:
        try:
            self.edit(turn)
        except Refusal as refusal:
            if draft_of(turn) is None:
                raise
            turn.ask(DraftShown(), str(refusal))  # so that the next message can mend it

    def edit(self, turn: Turn) -> None:
        raise NotImplementedError


class NewDraft(DraftCommand):
    """Start an empty flow."""

    name: str

    def edit(self, turn: Turn) -> None:
        if len(self.name) > _NAME_CHARS:
            raise Refusal(f"A flow's name has up to {_NAME_CHARS} characters. Give a shorter one.")
        keep(turn, edits.new_flow(" ".join(self.name.split())), None)


class DraftExample(DraftCommand):
    """Start a flow from one of the examples."""

    name: str

    def edit(self, turn: Turn) -> None:
        if (text := edits.examples().get(self.name.strip().lower())) is None:
            raise Refusal(f"The examples are: {', '.join(edits.examples())}. Send /draft example NAME.")
        keep(turn, read_flow(text), None)


class PasteFlow(DraftCommand):
    """Take a flow as YAML."""

    yaml: str

    def edit(self, turn: Turn) -> None:
        upload(turn, self.yaml.strip().removeprefix("```yaml").strip("`"))


class ShowDraft(DraftCommand):
    """Show the draft, or send it as a file."""

    effect = Effect.SHOWS

    as_file: bool = False

    def edit(self, turn: Turn) -> None:
        draft = current(turn)
        if self.as_file:
            turn.say("The draft.", export=file_of(Flow.model_validate(draft.flow), draft.version))
        else:
            _show(turn, draft)


class SaveDraft(DraftCommand):
    """Save the draft as a flow."""

    def edit(self, turn: Turn) -> None:
        save(turn)


class DiscardDraft(DraftCommand):
    """Throw the draft away."""

    def edit(self, turn: Turn) -> None:
        turn.store.delete(current(turn))
        turn.say("The draft is gone. Saved flows are as they were.")


class EditDraft(DraftCommand):
    """Change the draft: "add notify after 2", "remove 3". A model takes any other words."""

    change: str

    def edit(self, turn: Turn) -> None:
        verb, rest = [*self.change.split(maxsplit=1), "", ""][:2]
        if not _edit(turn, verb.lower(), rest):
            have_written(turn, self.change, is_new=verb.lower() == "build" or draft_of(turn) is None)


class RestoreDraft(DraftCommand):
    internal = True

    flow: Flow
    flow_id: int | None
    version: int | None

    def edit(self, turn: Turn) -> None:
        draft = draft_of(turn) or begin(turn, self.flow, None)
        if draft.flow["name"] != self.flow.name and draft.flow_id != self.flow_id:  # another draft took its place
            draft.flow_id, draft.version = self.flow_id, self.version
        replace_flow(turn, draft, self.flow, "This is the draft as it was.")


def keep_undo(turn: Turn) -> tuple[Button, ...]:
    """Before the draft is changed or replaced."""
    if (draft := draft_of(turn)) is None:
        return ()
    back = RestoreDraft(flow=Flow.model_validate(draft.flow), flow_id=draft.flow_id, version=draft.version)
    return turn.undoable("the last change to your draft", back)


def command_for(text: str) -> Command:
    """Of the words after /draft."""
    verb, rest = [*text.split(maxsplit=1), "", ""][:2]
    match verb.lower():
        case "new" if rest and len(rest) <= _NAME_CHARS:
            return NewDraft(name=rest)
        case "example":
            return DraftExample(name=rest)
        case "yaml":
            return PasteFlow(yaml=rest)
        case "" | "show" | "file" as shown:
            return ShowDraft(as_file=shown == "file")
        case "save" if not rest:
            return SaveDraft()
        case "discard":
            return DiscardDraft()
    return EditDraft(change=text)


def have_written(turn: Turn, wish: str, *, is_new: bool) -> None:
    if not may_use_model(turn.settings, turn.agent):
        raise Refusal(f"Building in words needs a model. {BY_HAND} {USAGE}")
    if wish.strip().lower() == "repair" and is_new:
        raise Refusal("You have no draft to repair. Send /flows NUMBER edit first.")
    pose(turn, wish, NEW if is_new else CHANGE)
    turn.say("I'm drafting that.")


def upload(turn: Turn, text: str) -> None:
    """A valid file is saved at once, unless that would overwrite a version that it was not made from."""
    require_member(turn)
    if fault := credential_fault(text):
        turn.receipt = Receipt(erase=True)
        raise Refusal(f"{fault} An HTTP step then names it under “secrets”.")
    try:
        flow, version = read_flow(text), version_of(text)
    except FlowError as error:
        raise Refusal(f"I saved nothing. {error}") from None
    saved = flow_named(turn, flow.name)
    if saved and version is None:
        require_rights(turn, saved)
        keep(turn, flow, saved, f"There is already a flow of that name, at version {saved.version}. Save replaces it.")
    else:
        _save(turn, flow, saved.id if saved else None, version)


def begin(turn: Turn, flow: Flow, base: SavedFlow | None) -> FlowDraft:
    """In place of any other draft."""
    draft = FlowDraft(agent_id=turn.agent.id, author=turn.origin.user, flow=flow.model_dump(mode="json"))
    draft.flow_id, draft.version = (base.id, base.version) if base else (None, None)
    turn.store.put(draft)
    return draft


def keep(turn: Turn, flow: Flow, base: SavedFlow | None, remark: str = "") -> None:
    undo = keep_undo(turn)
    _show(turn, begin(turn, flow, base), remark, undo)


def replace_flow(turn: Turn, draft: FlowDraft, flow: Flow, remark: str = "") -> None:
    if len(all_steps(flow.steps)) > _MOST_STEPS:
        raise Refusal(f"A flow has up to {_MOST_STEPS} steps. Make it two.")
    undo = keep_undo(turn)
    draft.flow = flow.model_dump(mode="json")
    _show(turn, draft, remark, undo)


def save(turn: Turn, *, quietly: bool = False) -> SavedFlow:
    """The draft stays, for further changes."""
    draft = current(turn)
    saved = _save(turn, Flow.model_validate(draft.flow), draft.flow_id, draft.version, quietly=quietly)
    draft.flow_id, draft.version = saved.id, saved.version
    return saved


def show_saved(turn: Turn, saved: SavedFlow, opening: str = "") -> None:
    flow = Flow.model_validate(saved.flow)
    actions = {
        "Run now": "run",
        "Test run": "test",
        "Schedule": "schedule",
        "Edit": "edit",
        "Download": "file",
        "History": "history",
    }
    buttons = tuple(Button(label, f"/flows {saved.id} {action}") for label, action in actions.items())
    about = f", version {saved.version}{opening}. {flow.description}".rstrip()
    turn.say(
        bold(f"Flow {saved.id}: {saved.name}"),
        about,
        "\n".join(["", outline(flow), *obstacles(turn, flow)]),
        buttons=buttons,
        export=picture_of(flow),
    )


def file_of(flow: Flow, version: int | None) -> Json:
    name = "-".join(re.findall("[a-z0-9]+", fold(flow.name))) or "flow"
    return {"name": f"{name}.yaml", "text": flow_text(flow, version=version)}


def flow_named(turn: Turn, name: str) -> SavedFlow | None:
    return next((flow for flow in turn.store.runs.flows(turn.agent.id) if fold(flow.name) == fold(name)), None)


def require_member(turn: Turn) -> None:
    if turn.person.role < Role.MEMBER:
        raise Refusal("Flows are for members. Ask an admin to enable your workspace, server or group.")


def require_rights(turn: Turn, saved: SavedFlow) -> None:
    if turn.person.role is not Role.ADMIN and saved.author not in turn.person.accounts:
        raise Refusal(
            f"Flow {saved.id} ({saved.name}) belongs to {turn.name_of(saved.author)}. "
            "Download it, and upload it under a new name."
        )


def current(turn: Turn) -> FlowDraft:
    if draft := draft_of(turn):
        return draft
    raise Refusal("You have no draft. Start one with /draft new NAME, /draft example NAME or /flows NUMBER edit.")


def _edit(turn: Turn, verb: str, rest: str) -> bool:
    words, added = [word for word in rest.split() if word.lower() not in ("step", "to", "from")], _ADD.fullmatch(rest)
    is_known = {"add": added, "remove": len(words) == 1, "connect": len(words) == 2, "disconnect": len(words) == 2}
    if not (
        is_known.get(verb) or (verb in ("name", "description") and rest) or (verb == "set" and len(rest.split()) > 1)
    ):
        return False
    draft = current(turn)
    flow = Flow.model_validate(draft.flow)
    try:
        if verb == "add" and added:
            place = {"after" if added[3] == "after" else "inside": added[4] or ""}
            flow = edits.add(flow, added[1].lower(), added[2] or "", _settings(added[5]), **place)
        elif verb == "set":
            step, key, *value = rest.split(maxsplit=2)
            flow = edits.set_setting(flow, step, key.lower(), _value(value[0]) if value else None)
        elif verb == "remove":
            flow = edits.remove(flow, words[0])
        elif verb in ("name", "description"):
            flow = flow.model_copy(update={verb: " ".join(rest.split())})
        else:
            flow = edits.connect(flow, words[0], words[1], linked=verb == "connect")
    except edits.BadEdit as fault:
        raise Refusal(f"{fault} The draft is as it was.") from None
    replace_flow(turn, draft, flow)
    return True


def _settings(text: str) -> dict[str, Any]:
    try:
        pairs = [word.split("=", 1) for word in shlex.split(text.translate(str.maketrans("“”", '""')))]
        return {key.lower(): _value(value) for key, value in pairs}
    except ValueError:
        raise edits.BadEdit('Write settings as name=value, with quotes around spaces: text="Hello there".') from None


def _value(text: str) -> Any:
    """Numbers, true, false, [lists] and {maps} are data; all else is text."""
    try:
        data = yaml.safe_load(text) if _PLAIN_DATA.fullmatch(text.strip()) else text
        return json.loads(json.dumps(data, default=str))
    except (yaml.YAMLError, RecursionError, ValueError, TypeError):
        return text


def obstacles(turn: Turn, flow: Flow) -> list[str]:
    """What keeps a flow that is written rightly from running here."""
    has_model, chats = may_use_model(turn.settings, turn.agent), [chat.name for chat in allow_list_of(turn.agent).chats]
    has_mail = bool(mail_account_of(turn.store, turn.secret_store, turn.origin.user))
    faults = setup_faults(flow, has_model=has_model, chats=chats, has_mail=has_mail)
    return ["It can't run yet:", *map(str, faults[:_FAULTS_SHOWN])] if faults else []


def _show(turn: Turn, draft: FlowDraft, remark: str = "", undo: tuple[Button, ...] = ()) -> None:
    flow = Flow.model_validate(draft.flow)
    faults = faults_of(flow) or rights_faults(flow, turn.settings, is_admin=turn.person.role is Role.ADMIN)
    state = ["Still to mend:", *map(str, faults[:_FAULTS_SHOWN])] if faults else obstacles(turn, flow)
    buttons = (
        Button("Add a step", "/draft step"),
        Button("Name it", "/form draft name"),
        Button("Test run", "/draft test"),
        SaveDraft().button("Save"),
        Button("Schedule", "/draft schedule"),
        ShowDraft(as_file=True).button("Download"),
    )
    lines = [
        f" {flow.description}".rstrip(),
        outline(flow),
        *(state or ["It is valid, and not yet saved."]),
        remark or USAGE,
    ]
    turn.ask(
        DraftShown(), bold(f"Draft: {flow.name}."), "\n".join(lines), buttons=(*buttons, *undo), export=picture_of(flow)
    )


def _save(turn: Turn, flow: Flow, flow_id: int | None, version: int | None, *, quietly: bool = False) -> SavedFlow:
    store, is_admin = turn.store, turn.person.role is Role.ADMIN
    saved = store.runs.flow(flow_id) if flow_id else None
    faults = faults_of(flow) or rights_faults(flow, turn.settings, is_admin=is_admin)
    if saved:
        require_rights(turn, saved)
        faults = faults or rights_faults(Flow.model_validate(saved.flow), turn.settings, is_admin=False) * (
            not is_admin
        )
        if any(goal_of(each).flow_id == saved.id for each in store.runs.schedules(STANDING, turn.agent.id)):
            faults = faults or schedule_faults(flow)
        if version != saved.version:
            raise Refusal(
                f"Flow {saved.id} is now at version {saved.version}, and this was made from version {version}, so I "
                f"saved nothing. Start again from /flows {saved.id} edit or /flows {saved.id} file."
            )
    if faults:
        raise Refusal(
            "\n".join([f"I saved nothing; {counted(len(faults), 'thing')} to mend:", *map(str, faults[:_FAULTS_SHOWN])])
        )
    if not 0 < len(flow.name) <= _NAME_CHARS or flow_named(turn, flow.name) not in (None, saved):
        raise Refusal(f"A flow needs a name of its own, of up to {_NAME_CHARS} characters. Send /draft name TEXT.")
    if saved is None and len(store.runs.flows(turn.agent.id)) >= turn.settings.max_flows:
        raise Refusal(f"This agent has {turn.settings.max_flows} flows, which is the limit. Delete one first.")
    stored = flow.model_dump(mode="json")
    saved = saved or SavedFlow(agent_id=turn.agent.id, author=turn.origin.user, version=0, flow={})
    if saved.flow != stored:
        saved.name, saved.flow, saved.version = flow.name, stored, saved.version + 1
        saved.saved_by, saved.saved_at = turn.origin.user, store.now
        store.add(saved)
    if not quietly:
        show_saved(turn, saved, ", is saved")
    return saved
