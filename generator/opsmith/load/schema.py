"""Checks a spec's structure against the JSON Schema, in words that fit a spec."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema

from opsmith.errors import SpecError, SpecErrors, suggest
from opsmith.load.document import Node

SCHEMA_FILE = Path(__file__).with_name("spec.schema.json")

_TYPE_WORDS = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
}


@functools.cache
def _validator() -> jsonschema.Draft202012Validator:
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    return jsonschema.Draft202012Validator(schema)


def check_structure(spec: Node) -> None:
    errors = [
        error for fault in _validator().iter_errors(spec.plain()) for error in _explain(spec, fault)
    ]
    if errors:
        raise SpecErrors(sorted(errors, key=lambda error: (error.at.line, error.at.column)))


def _explain(spec: Node, fault: Any) -> Iterator[SpecError]:
    node, owner_at, owner = spec, spec.at, "the spec"
    for step in fault.absolute_path:
        if isinstance(step, str):
            owner_at, owner = node.keys[step], f"`{step}`"
        else:
            owner_at, owner = node.value[step].at, f"an item of {owner}"
        node = node.value[step]
    expected = fault.validator_value
    if fault.validator == "additionalProperties":
        known = fault.schema["properties"]
        for key in node.value:
            if key not in known:
                advice = suggest(key, known) or f"the keys here are {', '.join(known)}"
                yield SpecError(node.keys[key], f"unknown key `{key}`", advice)
    elif fault.validator == "required":
        for key in expected:
            misspelt = any(
                suggest(k, [key]) for k in node.value if k not in fault.schema["properties"]
            )
            if key not in node.value and not misspelt:
                yield SpecError(owner_at, f"{owner} needs `{key}`")
    elif fault.validator == "enum":
        message = f"{owner} must be one of {', '.join(expected)}"
        yield SpecError(node.at, message, suggest(str(node.plain()), expected))
    elif fault.validator == "type":
        kinds = [expected] if isinstance(expected, str) else expected
        message = f"{owner} must be {' or '.join(_TYPE_WORDS[kind] for kind in kinds)}"
        quote = "string" in kinds and node.value is not None
        at = owner_at if node.value is None else node.at
        yield SpecError(at, message, "to mean text, put it in quotes" if quote else None)
    else:
        yield SpecError(node.at, f"{owner} must not be empty")
