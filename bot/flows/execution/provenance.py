"""Where the data in a step's settings came from, found by following its templates back through the flow."""

from bot.flows import templates
from bot.flows.graph import Flow, Step, walk
from bot.flows.step_kind import ELSEWHERE, READ_FROM, Context, Provenance
from bot.flows.steps import KINDS
from bot.web.addresses import request_url

_Placed = dict[str, tuple[Step, tuple[Step, ...]]]  # by id, each step with the iterations and loops around it


def provenance_of(context: Context) -> Provenance:
    steps: _Placed = {step.id: (step, around) for step, around in walk(Flow.model_validate(context.run.flow).steps)}
    readers = [name for name in _upstream(context.row.step["id"], steps) if KINDS[steps[name][0].kind].reads]
    hosts = context.store.runs.memo_values(context.run.id, readers, READ_FROM)
    lists = {name: field for name in readers if (field := KINDS[steps[name][0].kind].lists_links_in)}
    rows = (row for name, field in lists.items() for row in (context.variables.get(name) or {}).get(field, ()))
    links = filter(None, (request_url(row["link"]) for row in rows))
    return Provenance(frozenset(host or ELSEWHERE for host in hosts), frozenset(links))


def _upstream(step_id: str, steps: _Placed) -> set[str]:
    reached: set[str] = set()
    pending = _names_used(step_id, steps)
    while pending:
        if (name := pending.pop()) in steps and name not in reached:
            reached.add(name)
            pending |= _names_used(name, steps) | {inner.id for inner in steps[name][0].body}
    return reached


def _names_used(step_id: str, steps: _Placed) -> set[str]:
    """`item` and `previous` stand for the steps that they are made from. `index` only counts."""
    step, around = steps[step_id]
    kind, names = KINDS[step.kind], set[str]()
    for key, value in step.settings.items():
        sources = [] if key in kind.literal else list(templates.templates_in(value))
        names.update(*map(templates.names_in, sources))
        if key in kind.expressions:
            names |= templates.names_in(templates.braced(str(value)))
        elif key in kind.references:
            names.update(steps if sources else value)
        elif key in kind.programs:
            names.update(name for name in (*steps, "item", "previous") if name in str(value))
    for outer in around:
        given = names.intersection(KINDS[outer.kind].gives_body)
        names |= _names_used(outer.id, steps) if "item" in given else set()
        names |= {inner.id for inner in outer.body if "previous" in given}
    return names
