"""A command with a time beside it, in words that the grammar of plans lacks: "in two hours see if there are more"."""

from collections.abc import Callable

from bot.conversation.command import Command
from bot.conversation.commands.plans.creation import MakePlan
from bot.conversation.commands.tasks.control import Pause, Resume
from bot.conversation.commands.tasks.exports import Export
from bot.conversation.commands.tasks.status import ShowStatus
from bot.conversation.commands.tasks.watches import Watch
from bot.conversation.situation import WorkType
from bot.conversation.understanding.utterance import Reading, Utterance, reading
from bot.language.talk import Talk
from bot.language.times import FoundMoment, find_moment, without_spans

_LONGEST_CHARS = 200


def deferred(said: Utterance, read: Callable[[Utterance], Reading | None]) -> Reading | None:
    situation, text = said.situation, said.text
    is_order = said.addressed and not (said.is_question or said.is_denial or said.talk.has("story"))
    if not (is_order and situation.of(WorkType.TASK) and len(text) <= _LONGEST_CHARS):
        return None
    moment = find_moment(text, situation.now, situation.lexicon)
    if not isinstance(moment, FoundMoment):
        return None
    talk, at = Talk(text, situation.lexicon), moment.spans[0][0]
    holder = [part for part in talk.parts() if talk.request.tokens[part.start].start <= at][-1:]
    if any(talk.opens_a_statement(part.start) for part in holder):  # "stop, we'll go on tomorrow"
        return None
    rest = said.part(without_spans(text, moment.spans).strip(" ,"))
    found = read(rest) if rest.typed and not rest.is_remark else None
    step = _step(found.commands[0]) if found and len(found.commands) == 1 and not found.is_guess else ""
    time = " ".join(text[slice(*span)] for span in moment.spans)
    return reading(MakePlan(request=f"{time}, {step}"), is_loose=True) if step else None


def _step(command: Command) -> str:
    """In the words of a plan."""
    match command:
        case Resume(again=True) | Watch(timing=""):
            return "search again"
        case Resume():
            return "resume the search"
        case Pause():
            return "pause the search"
        case Export(format="" | "xlsx" | "csv" as format):
            return f"send me the {format or 'spreadsheet'}"
        case ShowStatus():
            return "send me a progress update"
    return ""
