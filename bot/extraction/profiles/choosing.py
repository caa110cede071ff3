"""Of all the rules that would read a model's examples, chooses those that should hold for the other records."""

from collections.abc import Mapping, Sequence

from bot.extraction.page import Page
from bot.extraction.profiles.examples import HOWS, Find, locate, squashed
from bot.extraction.profiles.groups import Group
from bot.extraction.profiles.knowledge import Rule
from bot.extraction.profiles.rules import NAMED, read_rule
from bot.extraction.profiles.samples import shown_records
from bot.extraction.profiles.slots import Slots
from bot.extraction.scene import Scene
from bot.language.fields import dimension_of

_RULES_A_FIELD = 3
_NEAR = 40  # pieces of text
_RECORDS_SEARCHED, _RECORDS_TRIED = 6, 40

Located = tuple[Slots, list[Find]]


def choose_rules(scene: Scene, group: Group, examples: Sequence[Mapping[str, str]], unaided: Page) -> list[Rule]:
    """`unaided` is what the built-in reader makes of the page."""
    records = list(dict.fromkeys([*shown_records(group), *group.records[:_RECORDS_SEARCHED]]))
    located: dict[str, list[Located]] = {}
    for example in examples:
        # An example is one record, so its values are looked for together.
        finds = {
            record: {field: found for field, text in example.items() if (found := locate(scene, record, field, text))}
            for record in records
        }
        record = max(finds, key=lambda other: len(finds[other]))
        for field, found in finds[record].items():
            located.setdefault(field, []).append((record, found))
    values = {squashed(text) for example in examples for text in example.values()}
    chooser = _Chooser(scene, group.records[:_RECORDS_TRIED], values)
    return [
        rule.model_copy(update={"yields": _yields(scene, field, places, unaided)})
        for field, places in located.items()
        for rule in chooser.rules(places)
    ]


def _yields(scene: Scene, field: str, located: list[Located], unaided: Page) -> bool:
    """Where the reader was right, a rule knows better only if it has a label that the word files lack."""
    read = {cell.value for record in unaided.records if (cell := record.cells.get(field)) and not cell.weak}
    if not all(any(find.cell.value in read for find in finds) for _, finds in located):
        return False
    finds = located[0][1]
    has_new_label = any(find.slot.plain and not scene.field(find.slot.label) for find in finds)
    return not has_new_label or len({find.slot.position for find in finds if find.slot.how != "element"}) > 1


class _Chooser:
    def __init__(self, scene: Scene, records: list[Slots], values: set[str]) -> None:
        self._scene, self._records, self._values = scene, records, values
        self._reaches: dict[Rule, int] = {}

    def rules(self, located: list[Located]) -> list[Rule]:
        """The best rule for one field, then others for the examples that it leaves unread."""
        located = [(record, kept) for record, finds in located if (kept := self._credible(record, finds))]
        rules: list[Rule] = []
        while located and len(rules) < _RULES_A_FIELD:
            offered = [(record, find) for record, finds in located for find in finds]
            record, best = max(offered, key=lambda pair: self._merit(pair[1], located))
            rules += [best.rule, *self._fallback(record, best, [find for other, find in offered if other is record])]
            located = [(other, finds) for other, finds in located if not read_rule(self._scene, other, best.rule)]
        return list(dict.fromkeys(rules))[:_RULES_A_FIELD]

    def _credible(self, record: Slots, finds: list[Find]) -> list[Find]:
        """A value under a plain label is known by that label alone, and a label is not a value."""
        named = {find.slot.position for find in finds if find.slot.plain}
        labels = {squashed(slot.label) for how in ("label", "column") for slot in record.every(how) if slot.plain}
        refused = {find.slot.position for find in finds if self._is_for_another_field(find)}
        return [
            find
            for find in finds
            if find.slot.position not in refused
            and read_rule(self._scene, record, find.rule)
            and (find.slot.plain or not (find.slot.position in named or squashed(find.slot.text) in labels))
            and self._generalises(record, find)
        ]

    def _is_for_another_field(self, find: Find) -> bool:
        """The word files know better than a model that "Deposit" is not the price."""
        named = self._scene.field(find.slot.label) if find.slot.plain else None
        field = find.rule.field
        return bool(named and dimension_of(named) and dimension_of(field)) and named not in (field, "price")

    def _generalises(self, record: Slots, find: Find) -> bool:
        """Words that a rule leans on must be the template's, and not another value of this one record."""
        rule, slot = find.rule, find.slot
        leans_on_label = rule.how in ("label", "caption", "icon") and not slot.plain
        if leans_on_label and squashed(slot.label) in self._values:
            return False
        if not (leans_on_label or rule.lead):
            return True
        may_be_optional = slot.paired or not leans_on_label
        if len(self._records) == 1:
            return may_be_optional
        reach = self._reach(rule)
        return reach > 1 and (2 * reach >= len(self._records) or (may_be_optional and self._is_crowded(record, find)))

    def _merit(self, find: Find, located: list[Located]) -> tuple[float, ...]:
        rule = find.rule
        agreement = 0
        for record, finds in located:
            if cell := read_rule(self._scene, record, rule):
                agreement += 1 if any(cell.value == other.cell.value for other in finds) else -1
        is_cut = bool(rule.lead or rule.tail)
        named = rule.how in NAMED
        # A label already says which value is meant; with none, the word before an amount does.
        lead = bool(rule.lead) != named
        return (
            agreement,
            find.whole,
            -self._remoteness(find),
            find.slot.plain,
            not rule.weak,
            named,
            -rule.among,
            is_cut,
            lead,
            -HOWS.index(rule.how),
        )

    def _remoteness(self, find: Find) -> int:
        """Far from its heading, an item's page repeats its values in boxes that its other pages don't have."""
        heading = self._scene.heading
        if len(self._records) > 1 or heading is None or find.slot.how == "key":
            return 0
        distance = find.slot.position - heading.start
        return 0 if 0 <= distance < heading.size else 1 + (not -5 <= distance <= _NEAR)

    def _fallback(self, record: Slots, best: Find, finds: list[Find]) -> list[Rule]:
        """What looked like a label may be a value that these records happen to share, such as their town."""
        if best.slot.plain or not (best.slot.label or best.rule.lead) or self._is_crowded(record, best):
            return []
        paths = (find for find in finds if find.rule.how == "path" and find.cell.value == best.cell.value)
        return [find.rule for find in paths if not find.rule.lead and find.rule.among == 1][:1]

    def _is_crowded(self, record: Slots, find: Find) -> bool:
        """Whether other texts of some record are built just like this one."""
        path = next((slot.where for slot in record.every("path") if slot.position == find.slot.position), "")
        return any(len(other.at("path", path)) > 1 for other in self._records)

    def _reach(self, rule: Rule) -> int:
        if rule not in self._reaches:
            self._reaches[rule] = sum(read_rule(self._scene, record, rule) is not None for record in self._records)
        return self._reaches[rule]
