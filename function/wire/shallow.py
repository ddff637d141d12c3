"""Crossplane's messages, decoded only two levels into each object. Below that, values stay bytes.

Most of a request is `managedFields` and `atProvider`, and decoding them would cost more than all
that we do with the rest. It also means that no object is too deep for us to receive or pass on.
The field numbers are those of run_function.proto and struct.proto, and protobuf keeps the fields
that are not listed here.
"""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Descriptor = descriptor_pb2.FieldDescriptorProto
_SCALARS = {
    "bytes": _Descriptor.TYPE_BYTES,
    "string": _Descriptor.TYPE_STRING,
    "int32": _Descriptor.TYPE_INT32,
}
_MESSAGES = {
    "Inner": {"fields": (1, "map bytes")},
    "Field": {"string_value": (3, "string"), "struct_value": (5, "Inner")},
    "Object": {"fields": (1, "map Field")},
    "Resource": {"resource": (1, "Object")},
    "Resources": {"items": (1, "repeated Resource")},
    "State": {"composite": (1, "Resource"), "resources": (2, "map Resource")},
    "RequestMeta": {"tag": (1, "string"), "capabilities": (2, "repeated int32")},
    "Request": {
        "meta": (1, "RequestMeta"),
        "observed": (2, "State"),
        "desired": (3, "State"),
        "input": (4, "Inner"),
        "context": (5, "Inner"),
        "extra_resources": (6, "map Resources"),
        "required_resources": (8, "map Resources"),
    },
    "ResponseMeta": {"tag": (1, "string")},
    "Response": {"meta": (1, "ResponseMeta"), "desired": (2, "State"), "context": (4, "Inner")},
}


def _add_field(message: descriptor_pb2.DescriptorProto, name: str, number: int, text: str) -> None:
    shape, _, kind = text.rpartition(" ")
    if shape == "map":
        entry = message.nested_type.add(name=f"{name.title().replace('_', '')}Entry")
        entry.options.map_entry = True
        _add_field(entry, "key", 1, "string")
        _add_field(entry, "value", 2, kind)
        kind = f"{message.name}.{entry.name}"
    message.field.add(
        name=name,
        number=number,
        label=_Descriptor.LABEL_REPEATED if shape else _Descriptor.LABEL_OPTIONAL,
        type=_SCALARS.get(kind, _Descriptor.TYPE_MESSAGE),
        type_name=None if kind in _SCALARS else f".{kind}",
    )


def _classes(*wanted: str) -> list[Any]:
    file = descriptor_pb2.FileDescriptorProto(name="shallow.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for field, (number, text) in fields.items():
            _add_field(message, field, number, text)
        if name == "Field":  # Else an empty string would be passed on as no value at all.
            message.oneof_decl.add(name="kind")
            for choice in message.field:
                choice.oneof_index = 0
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return [message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in wanted]


Request, Response, Field = _classes("Request", "Response", "Field")
Message = Any
"""One of those, or a part of one. They are made at run time, so a type checker cannot see in."""
