"""The JSON Schema of flow files, for editors. `python -m bot.flows.schema` prints it."""

import json
from typing import Any

from bot.flows.editor.validation import MAX_DESCRIPTION_CHARS, MAX_ID_CHARS, MAX_NAME_CHARS, MAX_STEPS, usable_kinds
from bot.flows.files import FORMAT
from bot.flows.step_kind import StepKind
from storage.tables import Json

_STEPS = {"$ref": "#/$defs/steps"}


def flow_schema() -> Json:
    """Of the normal form, which `flow_text` writes. The reader takes more, and checks more."""
    kinds = usable_kinds()
    name = {"type": ["string", "integer"]}
    step = {
        "type": "object",
        "required": ["id", "kind"],
        "properties": {
            "id": name | {"maxLength": MAX_ID_CHARS, "description": "The name of its output in later templates."},
            "kind": {"enum": list(kinds)},
            "after": {
                "anyOf": [name, {"type": "array", "items": name}],
                "description": "Ids, or branches such as check.no. If left out, the step above.",
            },
        },
        "allOf": [
            {"if": {"properties": {"kind": {"const": each}}, "required": ["kind"]}, "then": {"$ref": f"#/$defs/{each}"}}
            for each in kinds
        ],
    }
    definitions: Json = {
        "steps": {"type": "array", "minItems": 1, "maxItems": MAX_STEPS, "items": step},
        "unfilled": {"type": "string", "pattern": r"\{[{%]", "description": "A Jinja2 template."},
    }
    for kind in kinds.values():
        definitions |= _definitions_of(kind)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Spadework flow",
        "type": "object",
        "required": ["name", "steps"],
        "additionalProperties": False,
        "properties": {
            "$schema": {"type": "string"},
            "format": {"const": FORMAT},
            "version": {"type": "integer", "description": "The saved version that this file was downloaded at."},
            "name": {"type": "string", "minLength": 1, "maxLength": MAX_NAME_CHARS},
            "description": {"type": "string", "maxLength": MAX_DESCRIPTION_CHARS},
            "steps": _STEPS,
        },
        "$defs": definitions,
    }


def _definitions_of(kind: type[StepKind]) -> Json:
    model = kind.model_json_schema(ref_template="#/$defs/{model}")
    properties: dict[str, Any] = dict.fromkeys(("id", "kind", "after"), True)
    for key, setting in model["properties"].items():
        setting.pop("title", None)
        is_fixed = key in kind.literal or (setting.get("type") == "string" and "enum" not in setting)
        properties[key] = setting if is_fixed else {"anyOf": [setting, {"$ref": "#/$defs/unfilled"}]}
    body = {"body": _STEPS} if kind.gives_body else {}
    own = {
        "description": " ".join(model["description"].split()),
        "required": [*model.get("required", ()), *body],
        "properties": properties | body,
        "additionalProperties": False,
    }
    return {**model.get("$defs", {}), kind.name: own}


if __name__ == "__main__":
    print(json.dumps(flow_schema(), indent=2, ensure_ascii=False))
