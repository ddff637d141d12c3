"""What the API server charges for a call, beyond its arguments. Any not listed costs 1."""

import math
from collections.abc import Callable
from typing import NamedTuple

from function.selectors.sizes import (
    UNBOUNDED,
    UNKNOWN,
    Entries,
    Estimate,
    Size,
    bounded,
    merged,
    scaled,
)


class Price(NamedTuple):
    cost: int
    size: Size | None = None
    entries: Entries | None = None


def _reading(size: Size, passes: int = 1) -> int:
    return scaled(size.most, passes * 0.1)


def _read_first(text: Estimate, *_: Estimate) -> Price:
    return Price(_reading(text.size))


def _read_second(_: Estimate, text: Estimate) -> Price:
    return Price(_reading(text.size))


def _rewrite(text: Estimate, *_: Estimate) -> Price:
    return Price(_reading(text.size), text.size)


def _encode(text: Estimate) -> Price:
    # Unlike the rest, this multiplication and the one in _quote wrap around.
    return Price(_reading(text.size), Size(text.size.least, text.size.most * 4 & UNBOUNDED))


def _decode(data: Estimate) -> Price:
    return Price(_reading(data.size), Size(data.size.least // 4, data.size.most))


def _quote(text: Estimate) -> Price:
    least, most = text.size
    return Price(_reading(text.size), Size(least + 2 & UNBOUNDED, most * 2 + 2 & UNBOUNDED))


def _compare(left: Estimate, right: Estimate) -> Price:
    return Price(scaled(min(left.size.most, right.size.most), 0.1))


def _equals(left: Estimate, right: Estimate) -> Price:
    # Kubernetes makes this exception for `==` and forgets `!=`.
    if left.node.type == right.node.type and left.node.type.name in ("quantity", "semver"):
        return Price(1)
    return _compare(left, right)


def _add_text(left: Estimate, right: Estimate) -> Price:
    size = left.size.plus(right.size)
    return Price(_reading(size), size, merged(left.entries, right.entries))


def _add_lists(left: Estimate, right: Estimate) -> Price:
    return _add_text(left, right)._replace(cost=1)


def _contains(text: Estimate, part: Estimate) -> Price:
    return Price(_reading(text.size) * _reading(part.size))


def _find(text: Estimate, pattern: Estimate, *_: Estimate) -> Price:
    cost = _reading(text.size.plus(Size(1, 1))) * scaled(pattern.size.most, 0.25)
    return Price(cost, Size(0, text.size.most))


def _scan(receiver: Estimate, *_: Estimate) -> Price:
    if not receiver.node.type.params:
        return Price(_reading(receiver.size))
    # Kubernetes does not know the length of a list's strings, even in a literal.
    is_text = receiver.node.type.params[0].name in ("string", "bytes")
    return Price(receiver.size.most * (1 + _reading(UNKNOWN) if is_text else 1))


def _replace(text: Estimate, old: Estimate, new: Estimate, *_: Estimate) -> Price:
    def result(length: int, removed: int, added: int, keeps_length: bool) -> int:
        if not removed:
            return (length + 1) * added + length
        return length if keeps_length else math.ceil(float(length) / float(removed)) * added

    size = bounded(
        result(text.size.least, old.size.most, new.size.least, old.size.most <= new.size.least),
        result(text.size.most, old.size.least, new.size.most, new.size.most <= old.size.least),
    )
    return Price(_reading(text.size, passes=2), size)


def _split(text: Estimate, _: Estimate, limit: Estimate | None = None) -> Price:
    has_limit = limit and limit.node.data == "constant" and type(limit.node.value) is int
    most = limit.node.value & UNBOUNDED if limit and has_limit else text.size.most
    return Price(_reading(text.size, passes=2), Size(0, most))


def _join(items: Estimate, separator: Estimate | None = None) -> Price:
    size = items.size.times(UNKNOWN) if items.node.type.params else Size(0, 0)
    if separator:
        gaps = Size(max(items.size.least - 1, 0), max(items.size.most - 1, 0))
        size = size.plus(separator.size.times(gaps))
    return Price(_reading(size), size)


def _sets(passes: int) -> Callable[[Estimate, Estimate], Price]:
    return lambda left, right: Price(scaled(left.size.times(right.size).most, passes) + 1)


# By signature, or by name for all of a function's overloads.
PRICES: dict[str, Callable[..., Price]] = {
    "==": _equals,
    "!=": _compare,
    **{
        f"{operator}({text}, {text})": _compare
        for operator in ("<", "<=", ">", ">=")
        for text in ("string", "bytes")
    },
    "+(string, string)": _add_text,
    "+(bytes, bytes)": _add_text,
    "+(list<A>, list<A>)": _add_lists,
    "in(A, list<A>)": lambda _, items: Price(items.size.most),
    "bytes(string)": _encode,
    "string(bytes)": _decode,
    "dyn": lambda value: Price(1, value.known_size, value.entries),
    "strings.quote": _quote,
    "contains": _contains,
    "string.matches(string)": lambda text, pattern: Price(_find(text, pattern).cost),
    "replace": _replace,
    "split": _split,
    "join": _join,
    "sets.contains": _sets(1),
    "sets.intersects": _sets(1),
    "sets.equivalent": _sets(2),
    **dict.fromkeys(["find", "findAll"], _find),
    **dict.fromkeys(["startsWith", "endsWith"], _read_second),
    **dict.fromkeys(["lowerAscii", "upperAscii", "substring", "trim"], _rewrite),
    **dict.fromkeys(["quantity", "isQuantity", "semver", "isSemver"], _read_first),
    **dict.fromkeys(["isSorted", "sum", "min", "max", "indexOf", "lastIndexOf"], _scan),
}
