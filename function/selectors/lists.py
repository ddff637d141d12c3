"""The list, set and optional libraries."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from itertools import pairwise

from function.selectors import numbers
from function.selectors.errors import EvaluationError, UnjudgedError
from function.selectors.limits import spend
from function.selectors.values import (
    ABSENT,
    BoundEmpty,
    Items,
    Map,
    Maybe,
    NoOverloadError,
    Uint,
    Unordered,
    Value,
    compare,
    equal,
    in_order,
)

_ORDERED = (bool, int, Uint, float, str, bytes)


def concatenate(left: Items, right: Items) -> Items:
    if isinstance(left, BoundEmpty) and right:
        raise UnjudgedError("`+` changes an empty list that cel.bind has named, in Kubernetes")
    spend(len(left) + len(right))
    is_unordered = any(isinstance(side, Unordered) and len(side) > 1 for side in (left, right))
    return Unordered(left + right) if is_unordered else (*left, *right)


def is_in(value: Value, items: Items) -> bool:
    return any(equal(value, item) for item in items)


def index_of(items: Items, value: Value) -> int:
    return next(iter(_positions(items, value)), -1)


def last_index_of(items: Items, value: Value) -> int:
    return max(_positions(items, value), default=-1)


def _positions(items: Items, value: Value) -> list[int]:
    positions = [position for position, item in enumerate(items) if equal(item, value)]
    if positions:
        in_order(items)
    return positions


def contains_all(items: Items, wanted: Items) -> bool:
    return all(is_in(value, items) for value in wanted)


def equivalent(left: Items, right: Items) -> bool:
    return contains_all(left, right) and contains_all(right, left)


def intersects(left: Items, right: Items) -> bool:
    return any(is_in(value, right) for value in left)


def _order(left: Value, right: Value) -> int:
    """Kubernetes' list functions pass over a pair that cannot be compared."""
    for value in (left, right):
        if type(value) not in _ORDERED:
            raise NoOverloadError(left, right)
    with suppress(EvaluationError):
        return compare(left, right)
    return 0


def is_sorted(items: Items) -> bool:
    return all(_order(left, right) <= 0 for left, right in pairwise(in_order(items)))


def extreme(sign: int) -> Callable[[Items], Value]:
    """max() for 1, min() for -1."""

    def pick(items: Items) -> Value:
        if not items:
            raise EvaluationError("an empty list has no min() or max()", "check size() first")
        if isinstance(items[0], float):  # The place of a NaN decides the result.
            in_order(items)
        return reduce(lambda best, item: item if _order(item, best) == sign else best, items)

    return pick


def total(zero: Value) -> Callable[[Items], Value]:
    def add_up(items: Items) -> Value:
        if any(type(item) is not type(zero) for item in items):
            raise NoOverloadError(items)
        if isinstance(zero, float) or sum(map(abs, items)) >= 2**63:
            in_order(items)  # Rounding and overflow depend on it.
        return reduce(numbers.arithmetic("+"), items, zero)

    return add_up


def first(items: Items) -> Maybe:
    return Maybe(*in_order(items)[:1])


def last(items: Items) -> Maybe:
    return Maybe(*in_order(items)[-1:])


def value_of(optional: Maybe) -> Value:
    if optional.value is ABSENT:
        raise EvaluationError("value() is called on an empty optional", "use orValue()")
    if isinstance(optional.value, EvaluationError):
        raise optional.value
    return optional.value


def unless_zero(value: Value) -> Maybe:
    has_zero = value is None or isinstance(value, (*_ORDERED, tuple, Map))
    return Maybe() if has_zero and not value else Maybe(value)


def unwrap(items: Items) -> Items:
    spend(len(items))
    if not all(isinstance(item, Maybe) for item in items):
        raise NoOverloadError(items)
    values = tuple(element_of(item) for item in items if item.value is not ABSENT)
    return Unordered(values) if isinstance(items, Unordered) else values


def element_of(optional: Maybe) -> Value:
    """What an optional puts in a list or a map: its value, or ABSENT."""
    if isinstance(optional.value, EvaluationError):
        raise UnjudgedError("the selector stores an optional that Kubernetes has spoilt")
    return optional.value
