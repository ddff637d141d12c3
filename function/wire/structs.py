"""Between protobuf's Struct and plain values."""

from typing import Any

from google.protobuf.struct_pb2 import Struct, Value

from function.limits import EXACT_INTEGER
from function.plan import Json

# Indexing a protobuf map makes the entry, so absent fields are read from this instead.
NOTHING = Value()


def plain(value: Value) -> Any:
    kind = value.WhichOneof("kind")
    if kind == "string_value":
        return value.string_value
    if kind == "struct_value":
        return plain_struct(value.struct_value)
    if kind == "list_value":
        return [plain(item) for item in value.list_value.values[:]]
    if kind == "number_value":
        # Every number arrives as a double, and 8.0 must not end up in a name or a hash.
        number = value.number_value
        return int(number) if number.is_integer() and abs(number) <= EXACT_INTEGER else number
    return value.bool_value if kind == "bool_value" else None


def plain_struct(struct: Struct) -> Json:
    """With its keys sorted: a Struct's own order differs from process to process."""
    fields = struct.fields
    return {key: plain(fields[key]) for key in sorted(fields)}


def fill(struct: Struct, body: Json) -> None:
    """`Struct.update`, in two thirds of its time: most of what we write is text."""
    fields = struct.fields
    if not body:
        struct.SetInParent()
    for key, value in body.items():
        if type(value) is str:
            fields[key].string_value = value
        elif type(value) is dict:
            fill(fields[key].struct_value, value)
        else:
            struct[key] = value


def frozen(value: Value) -> bytes:
    """Equal for equal values, and made without leaving C."""
    return value.SerializeToString(deterministic=True)


def thawed(data: bytes) -> Any:
    return plain(Value.FromString(data))
