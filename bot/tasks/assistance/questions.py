"""What a model is asked of a row for each column and each point of a brief. Pure."""

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import LINK, TITLE
from bot.criteria.numbers import NumberCheck
from bot.criteria.periods import PeriodCheck
from bot.criteria.ranking import OrderCheck
from bot.criteria.rows import Check
from bot.language.brief import Brief, Column
from bot.language.pages.fields import dimension_of
from bot.model.values import AnswerForm, ValueQuestion

_NEVER_IN_TEXT = (TITLE, LINK, "image")
_FORMS = {
    "year": AnswerForm.YEAR,
    "date": AnswerForm.DATE,
    "deadline": AnswerForm.DATE,
    "phone": AnswerForm.TEXT,
    "location": AnswerForm.TEXT,
}


def asked_columns(brief: Brief) -> list[Column]:
    fillings = ("sought",) if brief.own_rows else ("sought", "listed")
    return [each for each in brief.columns if each.filling in fillings and each.field not in _NEVER_IN_TEXT]


def of_column(column: Column) -> ValueQuestion:
    if column.feature:
        return ValueQuestion(column.feature, AnswerForm.VERDICT)
    is_number = column.unit or dimension_of(column.field)
    return ValueQuestion(column.name, _FORMS.get(column.field, AnswerForm.NUMBER if is_number else AnswerForm.ANY))


def of_measure(check: Check) -> ValueQuestion | None:
    """A model never compares numbers or dates. It finds the value, and code tests that."""
    if isinstance(check, NumberCheck | OrderCheck | PeriodCheck):
        form = AnswerForm.DATE if isinstance(check, PeriodCheck) else AnswerForm.NUMBER
        return ValueQuestion(f"{check.about}, to test “{check.name}”", form)
    return None


def of_point(evaluator: Evaluator, point: int) -> ValueQuestion:
    """For a point that turns on words."""
    nouns = " or ".join(evaluator.subject.nouns)
    words = f"is it one of the {nouns or evaluator.brief.subject}?" if point == 0 else evaluator.points[point]
    return ValueQuestion(words, AnswerForm.VERDICT)
