"""Read a request by field: converting observed objects whole would cost more than all the rest.

`extract` copies out everything that an answer may depend on, and `decode` sees nothing else. So
an Extract is a complete cache key by construction.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct, Value

from function import names
from function.clouds import POOL_KINDS, WATCHED
from function.plan import Json, Kind, Observed, Snapshot
from function.wire.structs import NOTHING, frozen, plain_struct, thawed

ASKED = "gpupools.fn.crossplane.io/asked"
"""In the context: what the previous call waited for."""

_ANNOTATIONS = (names.RECORD, names.RENDERED_FOR, names.SPEC_DIGEST, names.EXTERNAL_NAME)
_GENERATIONS = ("generation", "nextGeneration")
_FAILURES = ("LastAsyncOperation", "Synced")
_WATCHED_PATHS: dict[tuple[str, str], list[list[str]]] = {
    kind: [path.split(".") for path in paths] for kind, paths in WATCHED.items()
}

Fields = Mapping[str, Value]
Raw = tuple[Any, ...]
"""An object's fields, in the order of `Observed`'s."""


class Extract(NamedTuple):
    kind: tuple[str, str]
    name: str
    spec: list[tuple[str, bytes]] | bytes
    function_input: bytes
    generations: list[tuple[str, float]]
    observed: list[tuple[str, Raw]]
    earlier_steps: list[str]
    found: list[tuple[str, list[Raw]]]
    asked: bytes
    legacy_caller: bool
    """It lists no capabilities, so it may know only `extra_resources`."""
    passed_through_bytes: int


def extract(request: fnv1.RunFunctionRequest) -> Extract:
    xr = request.observed.composite.resource.fields
    resources = request.observed.resources
    observed = [(key, _raw(resources[key].resource.fields)) for key in sorted(resources)]
    attached = {raw[:3] for _, raw in observed}
    answers = {**request.extra_resources, **request.required_resources}
    return Extract(
        (_text(xr, "apiVersion"), _text(xr, "kind")),
        _text(_inner(xr, "metadata"), "name"),
        _spec(xr.get("spec", NOTHING)),
        request.input.SerializeToString(deterministic=True),
        _generations(xr),
        observed,
        sorted(request.desired.resources),
        [(key, _others(answers[key], attached)) for key in sorted(answers)],
        frozen(request.context.fields.get(ASKED, NOTHING)),
        not request.meta.capabilities,
        request.desired.ByteSize() + request.context.ByteSize(),
    )


def _text(fields: Fields, name: str) -> str:
    return fields.get(name, NOTHING).string_value


def _inner(fields: Fields, name: str) -> Fields:
    return fields.get(name, NOTHING).struct_value.fields


def _spec(spec: Value) -> list[tuple[str, bytes]] | bytes:
    """Less `crossplane`, which lists every composed resource."""
    if not spec.HasField("struct_value"):
        return frozen(spec)
    fields = spec.struct_value.fields
    return [(name, frozen(fields[name])) for name in sorted(fields) if name != "crossplane"]


def _generations(xr: Fields) -> list[tuple[str, float]]:
    pools = _inner(xr, "status").get("schedulablePools", NOTHING).list_value.values[:]
    entries = (pool.struct_value.fields for pool in pools)
    return [
        (_text(entry, "name"), max(entry.get(name, NOTHING).number_value for name in _GENERATIONS))
        for entry in entries
    ]


# What follows runs for every object on every call, and is most of what a cached answer costs. So it
# spells out `_text` and `_inner`, and slices lists: iterating protobuf's own is slower.


def _others(answer: fnv1.Resources, attached: set[Raw]) -> list[Raw]:
    """The objects that a lookup found, all of one kind, less those that are observed too."""
    others, kind = [], None
    for item in answer.items[:]:
        fields = item.resource.fields
        kind = kind or (_text(fields, "apiVersion"), _text(fields, "kind"))
        metadata = fields.get("metadata", NOTHING).struct_value.fields
        name, namespace = metadata.get("name", NOTHING), metadata.get("namespace", NOTHING)
        if (kind, name.string_value, namespace.string_value) not in attached:
            others.append(_raw(fields))
    return sorted(others)


def _raw(fields: Fields) -> Raw:
    get = fields.get
    kind = get("apiVersion", NOTHING).string_value, get("kind", NOTHING).string_value
    metadata = get("metadata", NOTHING).struct_value.fields.get
    conditions = get("status", NOTHING).struct_value.fields.get("conditions", NOTHING)
    paths = _WATCHED_PATHS.get(kind)
    return (
        kind,
        metadata("name", NOTHING).string_value,
        metadata("namespace", NOTHING).string_value,
        metadata("labels", NOTHING).SerializeToString(deterministic=True),
        metadata("annotations", NOTHING).SerializeToString(deterministic=True),
        metadata("deletionTimestamp", NOTHING).string_value != "",
        *_health(conditions),
        [_at(fields, path) for path in paths] if paths else [],
        # A pool is rendered from its record, and providers write into its spec.
        b"" if kind in POOL_KINDS else get("spec", NOTHING).SerializeToString(deterministic=True),
    )


def _health(conditions: Value) -> tuple[bool, str]:
    ready, failures = False, {}
    for condition in conditions.list_value.values[:]:
        fields = condition.struct_value.fields
        kind = fields.get("type", NOTHING).string_value
        state = fields.get("status", NOTHING).string_value
        if kind == "Ready":
            ready = state == "True"
        elif state == "False" and kind in _FAILURES:
            failures[kind] = _text(fields, "message") or _text(fields, "reason") or f"not {kind}"
    return ready, failures[min(failures)] if failures else ""


def _at(fields: Fields, path: list[str]) -> bytes:
    for name in path[:-1]:
        fields = _inner(fields, name)
    return frozen(fields.get(path[-1], NOTHING))


def decode(given: Extract) -> Snapshot:
    spec, asked = given.spec, thawed(given.asked)
    return Snapshot(
        kind=Kind(*given.kind),
        name=given.name,
        spec=thawed(spec) if isinstance(spec, bytes) else {k: thawed(v) for k, v in spec},
        function_input=plain_struct(Struct.FromString(given.function_input)),
        generations={name: int(number) for name, number in given.generations if 1 <= number < 1e8},
        observed={key: _observed(raw) for key, raw in given.observed},
        earlier_steps=frozenset(given.earlier_steps),
        found={key: tuple(map(_observed, items)) for key, items in given.found},
        asked=frozenset(map(str, asked if isinstance(asked, list) else ())),
    )


def _mapping(data: bytes) -> Json:
    value = thawed(data)
    return value if isinstance(value, dict) else {}


def _strings(data: bytes) -> dict[str, str]:
    if not data:
        return {}
    fields = Value.FromString(data).struct_value.fields
    return {key: fields[key].string_value for key in sorted(fields)}


def _observed(raw: Raw) -> Observed:
    kind, name, namespace, labels, annotations, terminating, ready, failure, watched, spec = raw
    values = zip(WATCHED.get(kind, ()), map(thawed, watched), strict=True)
    return Observed(
        Kind(*kind),
        name,
        namespace,
        _strings(labels),
        {key: value for key, value in _strings(annotations).items() if key in _ANNOTATIONS},
        terminating,
        ready,
        failure,
        {path: value for path, value in values if value is not None},
        partial(_mapping, spec),
    )
