"""What a model is asked of a row for each column and each point of a brief. Pure."""

from bot.criteria.evaluator import Evaluator
from bot.criteria.layouts import LINK, TITLE
from bot.criteria.numbers import NumberCheck
from bot.criteria.periods import PeriodCheck
from bot.criteria.ranking import OrderCheck
from bot.criteria.rows import Check
from bot.language.brief import Brief, Column
from bot.language.pages.fields import dimension_of
from bot.model.values import ValueQuestion, ValueType

_NEVER_IN_TEXT = (TITLE, LINK, "image")
_FORMS = {
    "year": ValueType.YEAR,
    "date": ValueType.DATE,
    "deadline": ValueType.DATE,
    "phone": ValueType.TEXT,
    "location": ValueType.TEXT,
}


def asked_columns(brief: Brief) -> list[Column]:
    fillings = ("sought",) if brief.own_rows else ("sought", "listed")
    return [each for each in brief.columns if each.filling in fillings and each.field not in _NEVER_IN_TEXT]


def of_column(column: Column) -> ValueQuestion:
    if column.feature:
        return ValueQuestion(column.feature, ValueType.VERDICT)
    is_number = column.unit or dimension_of(column.field)
    return ValueQuestion(column.name, _FORMS.get(column.field, ValueType.NUMBER if is_number else ValueType.ANY))


def of_measure(check: Check) -> ValueQuestion | None:
    """A model never compares numbers or dates. It finds the value, and code tests that."""
    if isinstance(check, NumberCheck | OrderCheck | PeriodCheck):
        form = ValueType.DATE if isinstance(check, PeriodCheck) else ValueType.NUMBER
        return ValueQuestion(f"{check.about}, to test “{check.name}”", form)
    return None


def of_point(evaluator: Evaluator, point: int) -> ValueQuestion:
    """For a point that turns on words."""
    nouns = " or ".join(evaluator.subject.nouns)
    words = f"is it one of the {nouns or evaluator.brief.subject}?" if point == 0 else evaluator.points[point]
    return ValueQuestion(words, ValueType.VERDICT)
