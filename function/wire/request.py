"""Copy out of a request everything that an answer may depend on, and nothing else.

A Snapshot is made from the Extract alone, so an Extract is a complete cache key by construction.
This runs for every object on every call, and is most of what a cached answer costs. So values stay
bytes where they can, and lists are sliced: iterating protobuf's own is slower.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from google.protobuf.struct_pb2 import Value

from function.clouds import POOL_KINDS, WATCHED
from function.core.keys import ProbeKey
from function.pools.probe import COUNTS
from function.wire.shallow import Field, Message
from function.wire.structs import canonical, parsed

ASKED = "gpupools.fn.crossplane.io/asked"
"""In the context: what the previous call waited for."""

_READ_BACK = ("orphanedPools", "problems", "schedulablePools", "terminatingPools")
_FAILURES = ("LastAsyncOperation", "Synced")
_WATCHED: Mapping[Any, tuple[str, ...]] = WATCHED
_PROBE = f"{ProbeKey.CATEGORY}/"
# Indexing a protobuf map makes the entry, so absent fields are read from these instead.
_NO_FIELD, _NO_VALUE = Field(), Value()

Raw = tuple[Any, ...]
"""An object's fields, in the order of `Observed`'s."""
Fields = list[tuple[str, bytes]]


class Extract(NamedTuple):
    kind: tuple[str, str]
    name: bytes
    spec: Fields | None
    function_input: Fields
    last_status: Fields
    observed: list[tuple[str, Raw]]
    earlier_steps: list[str]
    found: list[tuple[str, list[Raw]]]
    asked: bytes
    legacy_caller: bool
    """It lists no capabilities, so it may know only `extra_resources`."""
    passed_through_bytes: int


def extract(request: Message) -> Extract:
    xr, resources = request.observed.composite.resource.fields, request.observed.resources
    observed = [(key, _raw(resources[key].resource.fields, key)) for key in sorted(resources)]
    status = _inner(xr, "status")
    attached = {raw[:3] for _, raw in observed}
    answers = {**request.extra_resources, **request.required_resources}
    return Extract(
        _kind(xr),
        _inner(xr, "metadata").get("name", b""),
        # `crossplane` lists every composed resource.
        _fields(_inner(xr, "spec"), but="crossplane") if "spec" in xr else None,
        _fields(request.input.fields),
        [(name, canonical(status[name])) for name in _READ_BACK if name in status],
        observed,
        sorted(request.desired.resources),
        [(key, _others(answers[key], attached)) for key in sorted(answers)],
        request.context.fields.get(ASKED, b""),
        not request.meta.capabilities,
        request.desired.ByteSize() + request.context.ByteSize(),
    )


def _kind(fields: Message) -> tuple[str, str]:
    get = fields.get
    return get("apiVersion", _NO_FIELD).string_value, get("kind", _NO_FIELD).string_value


def _inner(fields: Message, name: str) -> Mapping[str, bytes]:
    inner: Mapping[str, bytes] = fields.get(name, _NO_FIELD).struct_value.fields
    return inner


def _fields(inner: Mapping[str, bytes], but: str = "") -> Fields:
    return [(name, canonical(inner[name])) for name in sorted(inner) if name != but]


def _others(answer: Message, attached: set[Raw]) -> list[Raw]:
    """The objects that a lookup found, all of one kind, less those that are observed too."""
    others, kind = [], None
    for item in answer.items[:]:
        fields = item.resource.fields
        kind, metadata = kind or _kind(fields), _inner(fields, "metadata").get
        if (kind, metadata("name", b""), metadata("namespace", b"")) not in attached:
            others.append(_raw(fields))
    return sorted(others)


def _raw(fields: Message, key: str = "") -> Raw:
    kind, metadata = _kind(fields), _inner(fields, "metadata").get
    paths, is_pool = (
        COUNTS if key.startswith(_PROBE) else _WATCHED.get(kind, ()),
        kind in POOL_KINDS,
    )
    generation = parsed(metadata("generation", b"")).number_value if is_pool else None
    return (
        kind,
        metadata("name", b""),
        metadata("namespace", b""),
        canonical(metadata("labels", b"")),
        canonical(metadata("annotations", b"")),
        metadata("deletionTimestamp", b""),
        _health(_inner(fields, "status").get("conditions", b""), generation),
        [(path, _at(fields, *path.split("."))) for path in paths],
        # A pool is rendered from its record, and providers write into its spec.
        b"" if is_pool else canonical(fields.get("spec", _NO_FIELD).SerializeToString()),
    )


def _health(conditions: bytes, generation: float | None) -> Raw:
    """The fields of `Health`, in order."""
    ready, failures, spec_is_read = False, {}, None
    for condition in parsed(conditions).list_value.values[:]:
        get = condition.struct_value.fields.get
        kind, state = get("type", _NO_VALUE).string_value, get("status", _NO_VALUE).string_value
        if kind == "Ready":
            ready = state == "True"
        elif state == "False" and kind in _FAILURES:
            said = get("message", _NO_VALUE).string_value or get("reason", _NO_VALUE).string_value
            since = get("lastTransitionTime", _NO_VALUE).string_value
            failures[kind] = said or f"not {kind}", since
        if generation and kind == "Synced" and (seen := get("observedGeneration")):
            spec_is_read = seen.number_value >= generation and state == "True"
    failure, since = failures[min(failures)] if failures else ("", "")
    return ready, failure, since, "LastAsyncOperation" in failures, spec_is_read


def _at(fields: Message, first: str, second: str, *rest: str) -> bytes:
    data = _inner(fields, first).get(second, b"")
    for name in rest:
        data = Field.FromString(data).struct_value.fields.get(name, b"")
    return canonical(data)
