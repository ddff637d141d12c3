"""Decode an Extract into the values that the core works on."""

from functools import partial

from function.core import keys, names
from function.core.objects import Json, Kind
from function.core.snapshot import Health, Observed, Snapshot
from function.wire.request import Extract, Raw
from function.wire.structs import parsed, read

_ANNOTATIONS = (
    names.RECORD,
    names.RENDERED_FOR,
    names.SPEC_DIGEST,
    names.ORPHANED,
    names.EXTERNAL_NAME,
    names.KEY_ANNOTATION,
)


def decode(given: Extract, now: float) -> Snapshot:
    asked = read(given.asked)
    return Snapshot(
        kind=Kind(*given.kind),
        name=text(given.name),
        spec=None if given.spec is None else {name: read(data) for name, data in given.spec},
        function_input={name: read(data) for name, data in given.function_input},
        last_status={name: read(data) for name, data in given.last_status},
        observed={keys.parse(key): _observed(raw) for key, raw in given.observed},
        earlier_steps=frozenset(map(keys.parse, given.earlier_steps)),
        found={key: tuple(map(_observed, items)) for key, items in given.found},
        asked=frozenset(map(str, asked if isinstance(asked, list) else ())),
        now=now,
    )


def text(data: bytes) -> str:
    return parsed(data).string_value


def _mapping(data: bytes) -> Json:
    value = read(data)
    return value if isinstance(value, dict) else {}


def _strings(data: bytes) -> dict[str, str]:
    fields = parsed(data).struct_value.fields
    return {key: fields[key].string_value for key in sorted(fields)}


def _observed(raw: Raw) -> Observed:
    kind, name, namespace, labels, annotations, deleted, health, watched, spec = raw
    values = ((path, read(data)) for path, data in watched)
    return Observed(
        Kind(*kind),
        text(name),
        text(namespace),
        _strings(labels),
        {key: value for key, value in _strings(annotations).items() if key in _ANNOTATIONS},
        bool(deleted and text(deleted)),
        Health(*health),
        {path: value for path, value in values if value is not None},
        partial(_mapping, spec),
    )
