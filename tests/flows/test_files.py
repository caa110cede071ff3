import json
import random
from pathlib import Path
from textwrap import indent

import pytest
import yaml
from jsonschema import Draft202012Validator

from bot.flows.editor.edits import examples
from bot.flows.editor.validation import rights_faults, schedule_faults, usable_kinds
from bot.flows.files import FlowError, flow_text, read_flow, version_of
from bot.flows.graph import Flow, Step
from bot.flows.schema import flow_schema
from bot.settings import Settings

DOCS = Path(__file__).parents[2] / "docs"
CLEAN = """\
name: Greet
steps:
  - id: start
    kind: start
  - id: check
    kind: condition
    if: start.text
  - id: each
    kind: iteration
    after: [check.yes]
    items: "{{ start.text.split() }}"
    body:
      - id: line
        kind: template
        text: |
          Hello,
          {{ item }}
  - id: end
    kind: end
    parts: [each]
"""
AWKWARD = [
    "no",
    "On",
    "null",
    "~",
    "007",
    "1.50",
    "10:30",
    "2027-01-12",
    "1e3",
    "-",
    " a ",
    "a: b",
    "#",
    "é😀",
    "'\"\\",
]
AWKWARD += ["", "\n", "a\n \nb\n", "\ta\r\n", "\x85", "\u2028", "\ufeff", "&a", "*a", "[", "---", "true", "\xa0"]


def steps(*lines):
    """The first of them is on line 4."""
    return "\n".join(["name: Test", "steps:", "- kind: start", *(f"- {{{line}}}" for line in lines), "- kind: end"])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        f"# Mine\n---\n{CLEAN}\n\t\n---\n",
        indent(CLEAN, "  "),
        f"```yaml\n{CLEAN}```\n",
        CLEAN.replace("kind: condition", "Kind: Condition").replace("steps", "STEPS").replace("if:", "If:"),
        CLEAN.replace("[check.yes]", "check.Yes").replace("[each]", "each"),
        CLEAN.replace("    after: [check.yes]\n", ""),
        CLEAN.replace("[check.yes]", "null").replace("steps:", "description: ~\nsteps:"),
        CLEAN.replace("if: start.text", "settings:\n      if: start.text"),
        CLEAN.replace("- id: start\n    kind", "- kind"),
        json.dumps(yaml.safe_load(CLEAN), indent=2),
    ],
)
def test_other_ways_to_write_a_file_read_the_same(text):
    assert read_flow(text) == read_flow(CLEAN)


def test_words_and_numbers_stay_as_they_were_written():
    flow = read_flow(
        steps(
            "id: 1, kind: condition, if: true",
            "id: no, kind: notify, after: 1.no, text: 1.50",
            "id: 010, kind: template, after: 1.yes, text: [on, 10:30, 2027-01-12, 007, 7, 0.5, false]",
        )
    )
    assert [(step.id, step.after, step.settings) for step in flow.steps[1:]] == [
        ("1", ("start",), {"if": "true"}),
        ("no", ("1.no",), {"text": "1.50"}),
        ("010", ("1.yes",), {"text": ["on", "10:30", "2027-01-12", "007", 7, 0.5, False]}),
        ("end", ("no", "010"), {}),
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "Line 1: This is not a flow"),
        ("#" * 100_001, "longer than 100,000 characters"),
        ("steps: " + "[" * 5000, "nested more than 20"),
        (steps(*(f"id: s{n}, kind: delay, seconds: 1" for n in range(99))), "101 steps"),
        ("a: &a [x, x]\nb: [*a, *a]", "Line 1: YAML's anchors"),
        (CLEAN + "---\n" + CLEAN, "Line 22: A file holds one flow"),
        (CLEAN.replace("name: ", "name:\xa0"), "Line 1: I can't read “name: Greet” as YAML. It has no-break spaces"),
        ("format: 2\n" + CLEAN, "format 1"),
        (CLEAN.replace("name: Greet\n", ""), "needs a name"),
        (CLEAN.replace("steps", "step"), "Line 2: There is no top-level entry “step”. Did you mean “steps”?"),
        (CLEAN.replace("    if:", "\tif:"), "Line 7, step check: I can't read “if: start.text” as YAML. It has a tab"),
        (CLEAN.replace('"', ""), "Line 11, step each: Put a value that begins with {{ in quotes"),
        (CLEAN.replace("if: start.text", "if: {{ a }} > 1"), "begins with {{ in quotes"),
        (CLEAN.replace("  - id: check", "    id: check"), "Line 5, step start: “id” is already on line 3"),
        (CLEAN.replace("check.yes", "check.maybe"), "Line 10, step each: There is no branch “check.maybe”"),
        (CLEAN.replace("{{ item }}", "{{ itme }}"), "Line 15, step line: There is no earlier step or variable “itme”"),
        (CLEAN.replace("[each]", "[line]"), "Line 20, step end: There is no earlier step or variable “line”"),
        (CLEAN.replace("if: start.text", "if: each"), "Line 7, step check: There is no earlier step"),
        (CLEAN.replace("if: start.text", "if: '{{ start }} > 1'"), "must be one expression"),
        (CLEAN + "    after: check\n", "Line 8, step each: It doesn't lead to the end"),
        (CLEAN[: CLEAN.index("  - id: end")], "has no end"),
        (steps("id: again, kind: start"), "Line 4, step again: A flow has only one start"),
        (steps("kind: tempalte"), "Did you mean “template”?"),
        (steps("kind: retry_sites, task: 1"), "no kind of step “retry_sites”"),
        (steps("id: a"), "Line 4, step a: It needs a “kind”"),
        (steps("kind: delay"), "Line 4, step delay: It needs the setting “seconds”"),
        (steps("kind: delay, seconds: soon"), "The setting “seconds” is wrong"),
        (steps("kind: delay, secnods: '{{ 1 }}'"), "Did you mean “seconds”?"),
        (steps("kind: notify, text: [Urgent]"), "“text” must be plain text"),
        (steps("kind: notify, text: '{{ start'"), "The template “{{ start” doesn't work"),
        (steps("kind: notify, text: '{{ start | shout }}'"), "no filter “shout”"),
        (steps("kind: notify, text: '{% include \"x\" %}'"), "can't use other files"),
        (steps("kind: notify, text: '{{ start" + ".a" * 5000 + " }}'"), "nested too deeply"),
        (steps("kind: notify", "kind: notify"), "2 steps have this id"),
        (steps("id: my-step, kind: notify"), "An id is one word"),
        (steps("id: item, kind: notify"), "Choose another id"),
        (steps("kind: notify, after: []"), "Nothing leads to it"),
        (steps("kind: notify, after: strat"), "Did you mean “start”?"),
        (steps("id: a, kind: notify, after: b", "id: b, kind: notify"), "wait for each other: a → b → a"),
        (steps("kind: confirm, text: Go", "kind: notify, after: confirm"), "even if confirm is"),
        (steps("kind: notify, body: [{kind: delay, seconds: 1}]"), "Only an iteration or a loop has a body"),
        (steps("kind: loop, until: x"), "nothing to repeat"),
        (steps("kind: loop, until: index, max: 5000, body: [{kind: notify}]"), "less than or equal to 1000"),
        (
            steps("kind: loop, until: index, max: 500, body: [{kind: iteration, items: [], body: [{kind: notify}]}]"),
            "could run 50,000 times",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_told_with_its_place(text, told):
    with pytest.raises(FlowError) as refusal:
        read_flow(text)
    assert told in str(refusal.value)


def test_rights_and_schedules_are_checked_inside_bodies_too(tmp_path):
    flow = read_flow(steps("kind: loop, until: index, body: [{kind: script, code: date}, {kind: confirm, text: Go}]"))
    assert [fault.step for fault in schedule_faults(flow)] == ["script", "confirm"]
    assert [fault.step for fault in rights_faults(flow, Settings(home=tmp_path), is_admin=False)] == ["script"]


def test_a_file_carries_its_version():
    flow = read_flow(CLEAN)
    assert [version_of(text) for text in (flow_text(flow, version=7), flow_text(flow), "[")] == [7, None, None]


def test_any_flow_reads_back_as_it_was_written():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices(AWKWARD, k=chance.randint(1, 3)))

    def data(depth=2):
        plain = [text(), chance.randint(-9, 9), chance.random() * 10 ** chance.randint(-120, 120), True, None]
        return chance.choice([*plain, [data(depth - 1)], {text(): data(depth - 1)}] if depth else plain)

    for _ in range(60):
        made = [Step(id="start", kind="start")]
        for name in chance.sample(["1", "02", "no", "on", "null", "größe", "a_b"], 4):
            kind, value = chance.choice([("notify", text()), ("template", data())])
            made.append(Step(id=name, kind=kind, after=(chance.choice(made).id,), settings={"text": value}))
        made.append(Step(id="end", kind="end", after=tuple(step.id for step in made)))
        chance.shuffle(made)
        flow = Flow(name="no 👩\u200d🔧", description=text(), steps=tuple(made))
        assert read_flow(flow_text(flow)) == flow


def test_a_damaged_file_is_read_or_refused_with_a_line():
    chance, outcomes = random.Random(2), set()
    pieces = [*AWKWARD, *"{}[]:,-|>!?%\t\0", "{{", "{%", "\\U99999999", "body: ", "after: ", "max: ", "settings: "]
    for _ in range(300):
        text = CLEAN
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.choice([0, 0, 1, 8]) :]
        try:
            flow = read_flow(text)
        except FlowError as refusal:
            assert all(1 <= fault.line <= len(text.splitlines()) + 1 for fault in refusal.faults)
            outcomes.add("refused")
        else:
            assert read_flow(flow_text(flow)) == flow
            outcomes.add("read")
    assert outcomes == {"read", "refused"}


def test_the_published_schema_is_current():
    published = json.loads((DOCS / "flow.schema.json").read_text(encoding="utf-8"))
    assert published == flow_schema(), "Run: python -m bot.flows.schema > docs/flow.schema.json"


def test_the_schema_takes_written_flows_and_refuses_wrong_settings():
    validator = Draft202012Validator(flow_schema())
    for text in (CLEAN, *examples().values()):
        validator.validate(yaml.safe_load(flow_text(read_flow(text), version=1)))
    for wrong in ("when: start.text", "if: [1]"):
        assert not validator.is_valid(yaml.safe_load(CLEAN.replace("if: start.text", wrong)))


def test_the_manual_lists_every_kind_and_its_example_reads():
    manual = (DOCS / "reference" / "flow-files.md").read_text(encoding="utf-8")
    assert [name for name in usable_kinds() if f"| `{name}` |" not in manual] == []
    assert read_flow(manual.split("```yaml\n")[1].partition("```")[0]).steps
