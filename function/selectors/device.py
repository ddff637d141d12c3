"""A device as a ResourceSlice publishes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

from function.selectors.quantity import Quantity
from function.selectors.semver import Version

Attribute = str | int | bool | Version

_Value = TypeVar("_Value")
_ATTRIBUTE_TYPES = {"string": str, "int": int, "bool": bool, "version": str}
_MAX_VALUE_BYTES = 64


@dataclass(frozen=True, eq=False)
class Device:
    """Keys are bare, which puts them in the driver's domain, or `domain/name`.

    Devices are equal when they are spelt alike, since messages quote values as published.
    """

    driver: str
    attributes: Mapping[str, Attribute]
    capacity: Mapping[str, Quantity]
    allow_multiple_allocations: bool = False

    @classmethod
    def from_slice(cls, driver: str, entry: Mapping[str, Any]) -> Self:
        """Read one entry of `spec.devices`. A ValueError names the key that is invalid."""
        shareable = entry.get("allowMultipleAllocations")
        if not isinstance(shareable, bool | None):
            raise ValueError("allowMultipleAllocations must be true or false")
        return cls(
            driver,
            _section(entry, "attributes", _attribute),
            _section(entry, "capacity", _capacity),
            bool(shareable),
        )

    @cached_property
    def content(self) -> str:
        """Everything that a selector can see, as one canonical string."""
        sections = [
            sorted((key, type(value).__name__, str(value)) for key, value in section.items())
            for section in (self.attributes, self.capacity)
        ]
        return repr((self.driver, sections, self.allow_multiple_allocations))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Device) and self.content == other.content

    def __hash__(self) -> int:
        return hash(self.content)


def _section(
    entry: Mapping[str, Any], name: str, read: Callable[[Mapping[str, Any]], _Value]
) -> dict[str, _Value]:
    published = entry.get(name) or {}
    if not isinstance(published, Mapping):
        raise ValueError(f"{name} must be a map")
    values = {}
    for key, fields in published.items():
        if not isinstance(key, str) or not isinstance(fields, Mapping):
            raise ValueError(f"{name}[{key}] must be a name with an object as its value")
        try:
            values[key] = read(fields)
        except ValueError as error:
            raise ValueError(f"{name}[{key}]: {error}") from error
    return values


def _attribute(fields: Mapping[str, Any]) -> Attribute:
    kinds = [kind for kind in _ATTRIBUTE_TYPES if fields.get(kind) is not None]
    if len(kinds) != 1:
        raise ValueError("set exactly one of string, int, bool and version")
    kind = kinds[0]
    value: str | int | bool = fields[kind]
    if type(value) is not _ATTRIBUTE_TYPES[kind]:
        raise ValueError(f"{value!r:.70} is not a valid {kind}")
    if isinstance(value, int):
        if not -(2**63) <= value < 2**63:
            raise ValueError("the number does not fit in 64 bits")
        return value
    if len(value.encode()) > _MAX_VALUE_BYTES:
        raise ValueError(f"the value is longer than {_MAX_VALUE_BYTES} bytes")
    return Version.parse(value) if kind == "version" else value


def _capacity(fields: Mapping[str, Any]) -> Quantity:
    if fields.get("value") is None:
        raise ValueError("value is required")
    return Quantity.parse(str(fields["value"]))
