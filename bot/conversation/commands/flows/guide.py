"""Building a flow by buttons and forms: pick a kind of step, fill in its settings, see the picture."""

from itertools import count

from bot.agents.allow_list import allow_list_of
from bot.agents.roles import Role
from bot.conversation.command import Command, Effect
from bot.conversation.commands.flows import drafts
from bot.conversation.options import choice
from bot.conversation.pending import Choose, Dictate
from bot.conversation.turn import Refusal, Turn
from bot.flows.editor import edits, recipes
from bot.flows.editor.recipes import CHECKS, RECIPES
from bot.flows.graph import Flow
from bot.messages import Form, Receipt
from bot.model.client import may_use_model

_NEXT = "Add the next step, or test it. It runs for real in a test too."
_NAME = "My flow"


class GuideCommand(Command, abstract=True):
    role = Role.MEMBER


class StartGuide(GuideCommand):
    """Start a flow that is built step by step with buttons."""

    title = "Build a flow"

    def run(self, turn: Turn) -> None:
        names = (f"{_NAME} {number}" if number > 1 else _NAME for number in count(1))
        name = next(name for name in names if drafts.flow_named(turn, name) is None)
        drafts.keep_undo(turn)
        drafts.begin(turn, edits.new_flow(name), None)
        turn.run(OfferSteps())


class BuildFlow(GuideCommand):
    """Have a model draft a new flow from a wish. With none, it is built with buttons."""

    wish: str

    def run(self, turn: Turn) -> None:
        if may_use_model(turn.settings, turn.agent):
            drafts.have_written(turn, self.wish, is_new=True)
        else:
            turn.say("Building in words needs a model, so let's do it step by step.")
            turn.run(StartGuide())


class OfferSteps(GuideCommand):
    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        flow = _flow(turn)
        lacking = {
            "model": not may_use_model(turn.settings, turn.agent),
            "deliver": not allow_list_of(turn.agent).chats,
        }
        choices = [choice(each.label, AddStep(recipe=key)) for key, each in RECIPES.items() if not lacking.get(key)]
        if recipes.last_reading(flow):
            choices.insert(0, choice("Go on only if …", OfferChecks()))
        is_empty = all(step.kind in ("start", "end") for step in flow.steps)
        turn.ask(Choose(choices=tuple(choices)), f"What should “{flow.name}” do {'first' if is_empty else 'next'}?")


class AddStep(GuideCommand):
    opens_form = True

    recipe: str
    answers: tuple[str, ...] = ()

    def with_text(self, text: str) -> Command:
        return self.but(answers=(*self.answers, text))

    def run(self, turn: Turn) -> None:
        if (recipe := RECIPES.get(self.recipe)) is None or len(self.answers) > len(recipe.prompts):
            raise Refusal("There is no such kind of step. Press Add a step to see them.")
        flow, answers, fault = _flow(turn), self.answers, ""
        try:
            settings = recipes.settings_of(recipe, answers, flow, turn.lexicon)
        except edits.BadEdit as bad:
            answers, fault = answers[:-1], f"{bad} "
        if len(answers) == len(recipe.prompts):
            _change(turn, recipes.with_step(flow, recipe, settings))
            return
        prompt, asking = recipe.prompts[len(answers)], self.but(answers=answers)
        if self.recipe == "deliver" and not answers:
            chats = (choice(chat.name, asking.with_text(chat.name)) for chat in allow_list_of(turn.agent).chats[:9])
            turn.ask(Dictate(command=asking, choices=tuple(chats)), prompt.question)
        else:
            _ask(turn, asking, recipe.label, prompt.question, prompt.hint, fault, is_first=not self.answers)


class OfferChecks(GuideCommand):
    effect = Effect.SHOWS

    def run(self, turn: Turn) -> None:
        if (source := recipes.last_reading(_flow(turn))) is None:
            raise Refusal("There is nothing to test yet. Add a step that searches or reads first.")
        choices = (
            choice(f"{each.label.capitalize()}{' …' if each.question else ''}", AddCheck(check=key))
            for key, each in CHECKS.items()
            if source.kind in each.kinds
        )
        turn.ask(Choose(choices=tuple(choices)), "The steps that you add next will run only if:")


class AddCheck(GuideCommand):
    opens_form = True
    text_field = "words"

    check: str
    words: str = ""

    def run(self, turn: Turn) -> None:
        if (check := CHECKS.get(self.check)) is None:
            raise Refusal("There is no such test. Press Add a step to see them.")
        if check.question and not self.words.strip():
            _ask(turn, self.but(words=""), "Go on only if", check.question, "For example: in stock")
            return
        try:
            _change(turn, recipes.with_check(_flow(turn), check, self.words.strip()))
        except edits.BadEdit as fault:
            raise Refusal(f"{fault} The draft is as it was.") from None


class NameDraft(GuideCommand):
    opens_form = True
    text_field = "name"

    name: str = ""

    def run(self, turn: Turn) -> None:
        flow = _flow(turn)
        if self.name.strip():
            _change(turn, flow.model_copy(update={"name": " ".join(self.name.split())}))
        else:
            _ask(turn, NameDraft(), "Name the flow", "What should I call it?", "You can then run it by that name")


def _flow(turn: Turn) -> Flow:
    return Flow.model_validate(drafts.current(turn).flow)


def _change(turn: Turn, flow: Flow) -> None:
    drafts.replace_flow(turn, drafts.current(turn), flow, _NEXT)


def _ask(
    turn: Turn, command: Command, title: str, question: str, hint: str, fault: str = "", *, is_first: bool = True
) -> None:
    """By a form if one can open, which is only at the press of a button."""
    if turn.can_show_form and is_first:
        turn.receipt = Receipt(Form(command.as_action(), title, question, hint))
    else:
        turn.ask(Dictate(command=command), f"{fault}{question} {hint.rstrip('.')}. Or say cancel.")
