"""CEL's run-time values, with Kubernetes' rules for equality and order.

A value is None, a bool, int, Uint, float, str, bytes, tuple (a list), Map, Maybe, Amount, Version
or Type. cel-python's own classes raise on `1 == 1.0` and hold that `true == 1`; Kubernetes does
neither.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from function.selectors.amounts import Amount
from function.selectors.errors import EvaluationError, PanicError, UnjudgedError
from function.selectors.limits import MAX_DEPTH, spend
from function.selectors.semver import Version
from function.selectors.types import Type

Value = Any
Items = tuple[Value, ...]

INT_RANGE = range(-(2**63), 2**63)
UINT_RANGE = range(2**64)
ABSENT: Value = object()


class Uint(int):
    """An unsigned integer."""


class Unordered(tuple[Value, ...]):
    """A list made by looping over a map, which Go does in random order."""


class BoundEmpty(tuple[Value, ...]):
    """An empty list named by cel.bind. In Kubernetes, `+` appends to it in place."""


@dataclass(frozen=True, eq=False, slots=True)
class Maybe:
    """An optional value."""

    value: Value = ABSENT


class Map:
    """A map that the selector built."""

    def __init__(self, entries: Iterable[tuple[Value, Value]] = ()) -> None:
        # Python holds 1, 1u and true to be one key, so the class is part of it.
        self._entries = {(type(key), key): value for key, value in entries}

    def __len__(self) -> int:
        return len(self._entries)

    def items(self) -> list[tuple[Value, Value]]:
        return [(key, value) for (_, key), value in self._entries.items()]

    def has(self, key: Value) -> bool:
        return self.find(key) is not ABSENT

    def put(self, key: Value, value: Value) -> None:
        if type(key) not in (str, int, Uint, bool):
            raise UnjudgedError(f"we do not evaluate maps with {type_name(key)} keys")
        self._entries[type(key), key] = value
        if value is ABSENT:
            del self._entries[type(key), key]

    def find(self, key: Value) -> Value:
        if self:
            require_hashable(key)
        if type(key) not in (str, bool, *_NUMBERS):
            return ABSENT
        classes = (type(key), int, Uint) if type(key) in _NUMBERS else (type(key),)
        found = (self._entries[cls, key] for cls in classes if (cls, key) in self._entries)
        return next(found, ABSENT)


class Published(Map):
    """A map that comes from the device. Its keys are strings."""

    def find(self, key: Value) -> Value:
        return self._entries.get((str, key), ABSENT) if isinstance(key, str) else ABSENT


class Domain(Published):
    """The attributes, or the capacities, of one domain."""

    section: Literal["attributes", "capacity"]
    name: str


class Domains(Published):
    """`device.attributes` or `device.capacity`. An unknown domain is empty, but not `in` it."""

    section: Literal["attributes", "capacity"]

    def domain(self, name: str, entries: Iterable[tuple[str, Value]] = ()) -> Domain:
        domain = Domain(entries)
        domain.section, domain.name = self.section, name
        return domain

    def has(self, key: Value) -> bool:
        return super().find(key) is not ABSENT

    def find(self, key: Value) -> Value:
        found = super().find(key)
        return self.domain(key if isinstance(key, str) else "") if found is ABSENT else found


_NUMBERS = (int, Uint, float)
_TYPE_NAMES: dict[type, str] = {
    type(None): "null_type",
    bool: "bool",
    int: "int",
    Uint: "uint",
    float: "double",
    str: "string",
    bytes: "bytes",
    Maybe: "optional",
    Amount: "quantity",
    Version: "semver",
    Type: "type",
    **dict.fromkeys([tuple, Unordered, BoundEmpty], "list"),
    **dict.fromkeys([Map, Published, Domain, Domains], "map"),
}


class NoOverloadError(EvaluationError):
    """A function met values that it does not take. explain.py words it, if nothing absorbs it."""

    def __init__(self, *operands: Value) -> None:
        super().__init__("", "")
        self.operands = operands


class NoKeyError(EvaluationError):
    """A map, list or other value lacks the key that was asked of it. explain.py words it."""

    def __init__(self, container: Value, key: Value) -> None:
        super().__init__("", "")
        self.container = container
        self.key = key


def type_name(value: Value) -> str:
    return _TYPE_NAMES[type(value)]


def in_order(items: Items) -> Items:
    """`items`, for an operation whose result depends on their order."""
    if isinstance(items, Unordered) and len(items) > 1:
        raise UnjudgedError(
            "the result depends on the order of a map's keys, which is random in Kubernetes",
            "test the list with exists(), all(), `in` or size()",
        )
    return items


def require_hashable(value: Value) -> None:
    if isinstance(value, Version):
        raise PanicError(
            f"the version {value} is looked up among plain values",
            'compare it with each in turn, as in v == semver("1.0.0") || v == semver("2.0.0")',
        )
    if isinstance(value, bytes):
        raise PanicError("bytes are looked up among plain values", "convert them with string()")


def compare(left: Value, right: Value) -> int:
    """-1, 0 or 1. Numbers of different types compare; nothing else does."""
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        if float in (type(left), type(right)):
            left, right = float(left), float(right)
            if math.isnan(left) or math.isnan(right):
                raise EvaluationError("a NaN cannot be ordered", "avoid dividing zero by zero")
    elif type(left) is not type(right) or type(left) not in (bool, str, bytes):
        raise NoOverloadError(left, right)
    return int(left > right) - int(left < right)


def equal(left: Value, right: Value, depth: int = 0) -> bool | None:
    """Whether two values are equal, or None where Kubernetes gives an error.

    Values of different types are unequal, except that a version or a quantity on the left fails.
    """
    spend(1 + len(left) // 10 if isinstance(left, str | bytes) else 1)
    if depth > MAX_DEPTH:
        raise UnjudgedError("the selector compares values nested more deeply than we follow")
    if left is None or right is None:
        return left is right
    if type(left) in _NUMBERS and type(right) in _NUMBERS:
        is_double = float in (type(left), type(right))
        return bool(float(left) == float(right) if is_double else left == right)
    if type_name(left) != type_name(right):
        return None if isinstance(left, Version | Amount) else False
    if isinstance(left, Amount):
        spend(4)
        # add() and sub() return a pointer, which Kubernetes does not recognise on the right.
        return left.value == right.value if right.origin else None
    if isinstance(left, Maybe):
        return _optionals_equal(left.value, right.value, depth)
    if isinstance(left, tuple | Map):
        return len(left) == len(right) and _contents_equal(left, right, depth)
    return bool(left == right)


def _optionals_equal(left: Value, right: Value, depth: int) -> bool | None:
    if left is ABSENT or right is ABSENT:
        return left is right
    if isinstance(left, EvaluationError):
        return None
    if isinstance(right, EvaluationError) or right is None:
        return None if isinstance(left, Version | Amount) else left is right
    return equal(left, right, depth + 1)


def _contents_equal(left: Value, right: Value, depth: int) -> bool:
    pairs: Iterable[tuple[Value, Value]]
    if isinstance(left, Map):
        spend(len(left))
        pairs = ((value, right.find(key)) for key, value in left.items())
    else:
        pairs = zip(in_order(left), in_order(right), strict=True)
    outcomes = {theirs is not ABSENT and equal(ours, theirs, depth + 1) for ours, theirs in pairs}
    if None in outcomes and False not in outcomes and isinstance(left, tuple):
        # Kubernetes passes over the error, unless the list was built with `+`.
        raise UnjudgedError("the selector compares lists whose elements cannot be compared")
    return False not in outcomes
