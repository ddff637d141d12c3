"""The function table that cel-python's evaluator calls into: pick an overload by value."""

from collections.abc import Sequence

from function.selectors.errors import UnjudgedError
from function.selectors.functions import OVERLOADS, Implementation, Overload
from function.selectors.limits import spend
from function.selectors.semver import Version
from function.selectors.tree import Node
from function.selectors.types import Type
from function.selectors.values import (
    Map,
    Maybe,
    NoOverloadError,
    Unordered,
    Value,
    in_order,
    type_name,
)

PATTERN_FUNCTIONS = ("matches", "find", "findAll")

# Functions whose work is the product of two lengths, and how much of that makes a step.
_PAIRS_PER_STEP = {
    **dict.fromkeys(["contains", "indexOf", "lastIndexOf"], 1000),
    **dict.fromkeys(PATTERN_FUNCTIONS, 300),
    **dict.fromkeys(["sets.contains", "sets.intersects", "sets.equivalent"], 5),
}
_READ_TO_THE_LEAVES = {"isSorted", "sum", "min", "max", "indexOf", "lastIndexOf"}


def entry_name(call: Node) -> str:
    """Where the checker left one overload, Kubernetes tries no other, except for operators."""
    is_settled = len(call.overloads) == 1 and call.name.isidentifier()
    return call.overloads[0] if is_settled and call.name != "size" else call.name


def _dispatcher(overloads: Sequence[Overload]) -> Implementation:
    def call(*arguments: Value) -> Value:
        _pay_for(overloads[0].name, arguments)
        for overload in overloads:
            params = overload.params
            if (
                overload.run
                and len(params) == len(arguments)
                and all(map(_is_a, arguments, params))
            ):
                return overload.run(*arguments)
        if overloads[0].name in PATTERN_FUNCTIONS and isinstance(arguments[0], Maybe | Type):
            raise UnjudgedError("the selector matches a pattern against an optional or a type")
        raise NoOverloadError(*arguments)

    return call


def _pay_for(function: str, arguments: Sequence[Value]) -> None:
    """Spend at least a tenth of what Kubernetes charges at run time, even for a call that fails."""
    if function == "size":
        return
    lengths = list(map(_length, arguments))
    spend(sum(lengths) // 10)
    if function in _PAIRS_PER_STEP and len(lengths) > 1:
        spend(lengths[0] * lengths[1] // _PAIRS_PER_STEP[function])
    pending = [arguments[0]] if function in _READ_TO_THE_LEAVES else []
    while pending:
        value = pending.pop()
        spend(1 + _length(value) // 10)
        if isinstance(value, tuple | Map):
            pending += value.items() if isinstance(value, Map) else value


def _length(value: Value) -> int:
    if isinstance(value, Version):
        return 20 * len(value.prerelease)
    return len(value) if isinstance(value, str | bytes | tuple | Map) else 0


def _is_a(value: Value, param: Type) -> bool:
    if param.is_variable:
        return True
    if type_name(value) != param.name:
        return False
    if param.name != "list" or not value or param.params[0].is_variable:
        return True
    # Kubernetes judges a list by its first element.
    if isinstance(value, Unordered):
        spend(len(value))
        if len(set(map(type_name, value))) > 1:
            in_order(value)
    return _is_a(value[0], param.params[0])


FUNCTIONS = {name: _dispatcher(overloads) for name, overloads in OVERLOADS.items()} | {
    overload.signature: _dispatcher([overload])
    for named in OVERLOADS.values()
    for overload in named
}
