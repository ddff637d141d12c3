"""Turn raw input into a model, or into problems that name the field and the fix."""

import json
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from function.api.base import DNS_LABEL, DNS_SUBDOMAIN, DURATION, Model
from function.core.problems import At, Problem, Reason, listed, nearest, quoted

M = TypeVar("M", bound=Model)
Path = Sequence[str | int]

_TYPES = {
    "string_type": ("text", "put it in quotes"),
    "int_type": ("a whole number", "write digits only, without quotes"),
    "bool_type": ("true or false", "write true or false, without quotes"),
    "list_type": ("a list", "write it as [a, b]"),
    "dict_type": ("a mapping", "write it as {key: value}"),
    "model_type": ("a mapping", "write it as {key: value}"),
}
_BOUNDS = {
    "greater_than_equal": "use {ge} or more",
    "less_than_equal": "use {le} or less",
    "less_than": "use less than {lt}",
    "literal_error": "use {expected}",
    "string_too_short": "use at least {min_length} character(s)",
    "string_too_long": "use at most {max_length} characters",
    "string_pattern_mismatch": "use text that matches {pattern}",
    "too_short": "give at least {min_length} entry",
}
_PATTERNS = {
    DNS_LABEL: "use lower-case letters, digits and inner hyphens",
    DNS_SUBDOMAIN: "use lower-case letters, digits, and inner hyphens and dots",
    DURATION: "write it like 90s, 30m or 1h30m",
}


def parse(model: type[M], raw: Any, at: At) -> tuple[M | None, list[Problem]]:
    """The API server's verdict: the model if `raw` passes the schema and its rules."""
    raw = _without_nulls(raw)
    try:
        value = model.model_validate(raw)
    except ValidationError as invalid:
        return None, [_explain(error, model, raw, at) for error in invalid.errors()]
    problems = list(_broken_rules(value, at))
    return (None if problems else value), problems


def parse_spec(model: type[M], raw: Any, at: At, limit: int) -> tuple[M | None, list[Problem]]:
    at /= "spec"
    if raw is None:
        return None, [at.error(Reason.MISSING_FIELD, "there is no spec", "add one")]
    if isinstance(raw, dict):
        raw = {name: value for name, value in raw.items() if name != "crossplane"}
    if (size := len(json.dumps(raw))) > limit:
        message = f"it takes {size} bytes, and the limit is {limit}"
        return None, [at.error(Reason.LIMIT_EXCEEDED, message, "split it, or shorten it")]
    return parse(model, raw, at)


def _without_nulls(raw: Any) -> Any:
    """The API server treats a field with no value as absent."""
    if isinstance(raw, dict):
        return {key: _without_nulls(raw[key]) for key in sorted(raw) if raw[key] is not None}
    return [_without_nulls(entry) for entry in raw] if isinstance(raw, list) else raw


def _broken_rules(value: Model, at: At) -> Iterator[Problem]:
    for rule in value.rules:
        if not rule.holds(value):
            field = reduce(At.__truediv__, filter(None, rule.field.split(".")), at)
            yield field.error(Reason.INVALID_FIELD, rule.message, rule.fix)
    for name, child in vars(value).items():
        if child and isinstance(child, Model | list | dict):
            alias = str(type(value).model_fields[name].alias)
            for inner, where in _models_in(child, at / alias):
                yield from _broken_rules(inner, where)


def _models_in(value: Model | list[Any] | dict[str, Any], at: At) -> list[tuple[Model, At]]:
    if isinstance(value, Model):
        return [(value, at)]
    if isinstance(value, dict):
        return [(entry, at / key) for key, entry in value.items() if isinstance(entry, Model)]
    return [(e, at[getattr(e, "name", i)]) for i, e in enumerate(value) if isinstance(e, Model)]


def _explain(error: ErrorDetails, model: type[Model], raw: Any, root: At) -> Problem:
    at, kind, context = _locate(error["loc"], raw, root), error["type"], error.get("ctx", {})
    if kind == "missing":
        return at.error(Reason.MISSING_FIELD, "it is required", f"add {error['loc'][-1]}")
    if kind == "extra_forbidden":
        known = _fields_at(model, error["loc"][:-1])
        guess = nearest(str(error["loc"][-1]), known)
        fix = f"did you mean {guess}?" if guess else f"remove it; the fields are {listed(known)}"
        return at.error(Reason.UNKNOWN_FIELD, "there is no such field", fix)
    if kind == "duplicate":
        message = f"{context['value']} is listed twice"
        return at.error(Reason.INVALID_FIELD, message, "remove or rename one of them")
    if kind == "too_long":
        message = f"it has {len(error['input'])} entries, and the limit is {context['max_length']}"
        return at.error(Reason.LIMIT_EXCEEDED, message, "remove some, or split the object")
    found = quoted(error["input"])
    if kind in _TYPES:
        wanted, fix = _TYPES[kind]
        return at.error(Reason.INVALID_FIELD, f"it must be {wanted}, but reads as {found}", fix)
    fix = _BOUNDS[kind].format_map(context) if kind in _BOUNDS else error["msg"]
    fix = _PATTERNS.get(context.get("pattern", ""), fix)
    return at.error(Reason.INVALID_FIELD, f"{found} is not allowed", fix)


def _locate(path: Path, raw: Any, at: At) -> At:
    for step in path:
        if isinstance(step, int):
            raw = raw[step]
            name = raw.get("name") if isinstance(raw, dict) else None
            at = at[name if name and isinstance(name, str) else step]
        else:
            raw, at = raw.get(step), at / step
    return at


def _fields_at(model: type[Model], path: Path) -> list[str]:
    in_collection = False
    for step in path:
        if in_collection:  # This step is a list's index or a map's key.
            in_collection = False
            continue
        field = next(f for f in model.model_fields.values() if f.alias == step)
        parts = list(_type_parts(field.annotation))
        in_collection = any(getattr(part, "__origin__", None) in (list, dict) for part in parts)
        model = next(p for p in parts if isinstance(p, type) and issubclass(p, Model))
    return sorted(str(field.alias) for field in model.model_fields.values())


def _type_parts(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _type_parts(argument)
