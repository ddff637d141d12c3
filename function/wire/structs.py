"""Between protobuf's Value and plain values."""

from typing import Any

from google.protobuf.message import DecodeError
from google.protobuf.struct_pb2 import Struct, Value

from function.core.limits import EXACT_INTEGER
from function.core.objects import Json

# Not None, which would read as a field that the user has removed.
_TOO_DEEP = Value(string_value="(nested too deeply to read)")


def parsed(data: bytes) -> Value:
    try:
        return Value.FromString(data)
    except DecodeError:
        return _TOO_DEEP


def canonical(data: bytes) -> bytes:
    """Equal for equal values: Crossplane writes a Struct's keys in another order each time."""
    return parsed(data).SerializeToString(deterministic=True)


def read(data: bytes) -> Any:
    return _plain(parsed(data))


def _plain(value: Value) -> Any:
    kind = value.WhichOneof("kind")
    if kind == "string_value":
        return value.string_value
    if kind == "struct_value":
        fields = value.struct_value.fields
        return {key: _plain(fields[key]) for key in sorted(fields)}
    if kind == "list_value":
        return [_plain(item) for item in value.list_value.values[:]]
    if kind == "number_value":
        # Every number arrives as a double, and 8.0 must not end up in a name or a hash.
        number = value.number_value
        return int(number) if number.is_integer() and abs(number) <= EXACT_INTEGER else number
    return value.bool_value if kind == "bool_value" else None


def fill(struct: Struct, body: Json) -> None:
    """`Struct.update`, but quicker: most of what we write is text."""
    fields = struct.fields
    if not body:
        struct.SetInParent()
    for key, value in body.items():
        if type(value) is str:
            fields[key].string_value = value
        elif type(value) is dict:
            fill(fields[key].struct_value, value)
        elif type(value) is list and set(map(type, value)) == {dict}:
            add = fields[key].list_value.values.add
            for entry in value:
                fill(add().struct_value, entry)
        else:
            struct[key] = value
