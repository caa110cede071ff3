"""Changes of criteria that the user may not mean, and so are asked about first."""

from bot.language.brief import Brief
from bot.language.criteria import Range
from bot.language.lexicon import Lexicon
from bot.language.pages.fields import field_label
from bot.language.quantities.amounts import find_quantities
from bot.language.requests.columns.names import column_named

_LEAP = 100  # times
_LONGEST_UNKNOWN_COLUMN = 3  # words


def doubt_about(old: Brief, new: Brief, change: str, lexicon: Lexicon) -> str:
    """Such as "my budget is 250" for 250,000, or "add milk to my shopping list". Empty if there is none."""
    limits = {(each.attribute, each.field, each.unit, each.per): each for each in _ranges(old)}
    names_the_old_limit = len(find_quantities(change, lexicon)) > 1
    for limit in () if names_the_old_limit else _ranges(new):
        was = limits.get((limit.attribute, limit.field, limit.unit, limit.per))
        for before, after in ((was.low, limit.low), (was.high, limit.high)) if was else ():
            if before and after and before >= _LEAP * after > 0:
                name = field_label(limit.field) or limit.attribute or "the number"
                return f"That takes the limit on {name} from {before:,.10g} to {after:,.10g}."
    for column in set(new.columns) - set(old.columns):
        if len(column.name.split()) > _LONGEST_UNKNOWN_COLUMN and not column_named(column.name, lexicon)[1]:
            return f"That adds a column called “{column.name}”."
    return ""


def _ranges(brief: Brief) -> list[Range]:
    return [each for each in brief.criteria if isinstance(each, Range)]
