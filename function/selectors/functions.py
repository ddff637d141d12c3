"""Every function and operator that a selector may call: its types, and what it does.

Rows of one name are in Kubernetes' order, since the first that fits settles open types.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from function.selectors import lists, numbers, strings, versions
from function.selectors.amounts import Amount
from function.selectors.errors import EvaluationError
from function.selectors.types import Type, parse_types
from function.selectors.values import (
    ABSENT,
    Maybe,
    NoOverloadError,
    Uint,
    Value,
    compare,
    equal,
    type_name,
)

Implementation = Callable[..., Value]


@dataclass(frozen=True)
class Overload:
    name: str
    is_method: bool
    params: tuple[Type, ...]
    result: Type
    # None where the evaluator does the work itself, or no supported value has these types.
    run: Implementation | None

    @cached_property
    def signature(self) -> str:
        params = [str(param) for param in self.params]
        receiver = f"{params.pop(0)}." if self.is_method else ""
        return f"{receiver}{self.name}({', '.join(params)})"


def _function(name: str, signatures: str, run: Implementation | None = None) -> Iterator[Overload]:
    """Overloads that share an implementation, `;` between them. A leading dot makes a method."""
    for signature in signatures.split(";"):
        params, result = map(parse_types, signature.split("->"))
        yield Overload(name.removeprefix("."), name.startswith("."), params, result[0], run)


def _each(signature: str, types: str) -> str:
    return ";".join(signature.replace("_", name) for name in types.split())


def _identity(value: Value) -> Value:
    return value


def _equals(left: Value, right: Value) -> bool:
    outcome = equal(left, right)
    if outcome is None:
        raise NoOverloadError(left, right)
    return outcome


def _succeeds(parse: Implementation) -> Implementation:
    def test(*arguments: Value) -> bool:
        try:
            parse(*arguments)
        except EvaluationError:
            return False
        return True

    return test


_NUMERIC = "double int uint"
_SORTABLE = "int uint double bool duration timestamp string bytes"
_ORDERINGS = ";".join(
    [
        "bool, bool -> bool",
        _each("int, _ -> bool", "int double uint"),
        _each("uint, _ -> bool", "uint double int"),
        _each("double, _ -> bool", _NUMERIC),
        _each("_, _ -> bool", "string bytes timestamp duration"),
    ]
)
_LIST_INDEX = "list<A>, int -> optional<A>; optional<list<A>>, int -> optional<A>"
_MAP_INDEX = "map<K, V>, K -> optional<V>; optional<map<K, V>>, K -> optional<V>"

_OPERATORS = [
    _function("?:", "bool, A, A -> A"),
    _function("!", "bool -> bool", operator.not_),
    _function("==", "A, A -> bool", _equals),
    _function("!=", "A, A -> bool", lambda left, right: not equal(left, right)),
    _function("<", _ORDERINGS, lambda left, right: compare(left, right) < 0),
    _function("<=", _ORDERINGS, lambda left, right: compare(left, right) <= 0),
    _function(">", _ORDERINGS, lambda left, right: compare(left, right) > 0),
    _function(">=", _ORDERINGS, lambda left, right: compare(left, right) >= 0),
    _function("+", "bytes, bytes -> bytes", operator.add),
    _function("+", "double, double -> double", operator.add),
    _function("+", "duration, duration -> duration; duration, timestamp -> timestamp"),
    _function("+", "timestamp, duration -> timestamp"),
    _function("+", "int, int -> int", numbers.arithmetic("+")),
    _function("+", "list<A>, list<A> -> list<A>", lists.concatenate),
    _function("+", "string, string -> string", operator.add),
    _function("+", "uint, uint -> uint", numbers.arithmetic("+")),
    _function("-", "double -> double", operator.neg),
    _function("-", "int -> int", numbers.negate),
    _function("-", _each("_, _ -> _", "double duration int uint"), numbers.arithmetic("-")),
    _function("-", "timestamp, duration -> timestamp; timestamp, timestamp -> duration"),
    _function("*", _each("_, _ -> _", _NUMERIC), numbers.arithmetic("*")),
    _function("/", _each("_, _ -> _", _NUMERIC), numbers.arithmetic("/")),
    _function("%", _each("_, _ -> _", "int uint"), numbers.arithmetic("%")),
    _function("in", "A, list<A> -> bool", lists.is_in),
    _function("in", "K, map<K, V> -> bool", lambda key, entries: entries.has(key)),
    _function("[]", "list<A>, int -> A; map<K, V>, K -> V"),
    _function("[]", "optional<list<A>>, int -> optional<A>; optional<map<K, V>>, K -> optional<V>"),
    _function("[?]", f"{_LIST_INDEX}; {_MAP_INDEX}"),
    # Only the expansions of macros can name these two.
    _function("@notFalse", "bool -> bool"),
    _function("@insert", "map<K, V>, K, V -> map<K, V>; map<K, V>, map<K, V> -> map<K, V>"),
]

_CONVERSIONS = [
    _function("bool", "bool -> bool", _identity),
    _function("bool", "string -> bool", numbers.to_bool),
    _function("bytes", "bytes -> bytes", _identity),
    _function("bytes", "string -> bytes", str.encode),
    _function("double", "double -> double; int -> double; uint -> double", float),
    _function("double", "string -> double", numbers.to_double),
    _function("dyn", "A -> dyn", _identity),
    _function(
        "int", _each("_ -> int", "int double duration string timestamp uint"), numbers.to_int
    ),
    _function("string", "string -> string", _identity),
    _function("string", "bool -> string", lambda value: str(value).lower()),
    _function("string", "bytes -> string", numbers.decode),
    _function("string", "double -> string", numbers.format_double),
    _function("string", _each("_ -> string", "duration int timestamp uint"), str),
    _function("type", "A -> type<A>", lambda value: Type(type_name(value))),
    _function("uint", _each("_ -> uint", "uint double int string"), numbers.to_uint),
]

_LISTS = [
    _function("size", _each("_ -> int", "bytes list<A> map<K,V> string"), len),
    _function(".size", _each("_ -> int", "bytes list<A> map<K,V> string"), len),
    _function(".isSorted", _each("list<_> -> bool", _SORTABLE), lists.is_sorted),
    _function(".min", _each("list<_> -> _", _SORTABLE), lists.extreme(-1)),
    _function(".max", _each("list<_> -> _", _SORTABLE), lists.extreme(1)),
    _function(".sum", "list<int> -> int", lists.total(0)),
    _function(".sum", "list<uint> -> uint", lists.total(Uint(0))),
    _function(".sum", "list<double> -> double", lists.total(0.0)),
    _function(".sum", "list<duration> -> duration"),
    _function(".indexOf", "list<A>, A -> int", lists.index_of),
    _function(".lastIndexOf", "list<A>, A -> int", lists.last_index_of),
    _function("sets.contains", "list<A>, list<A> -> bool", lists.contains_all),
    _function("sets.equivalent", "list<A>, list<A> -> bool", lists.equivalent),
    _function("sets.intersects", "list<A>, list<A> -> bool", lists.intersects),
]

_SEARCH = "string, string -> int; string, string, int -> int"
_PIECES = "string, string -> list<string>; string, string, int -> list<string>"
_STRINGS = [
    _function(".contains", "string, string -> bool", operator.contains),
    _function(".startsWith", "string, string -> bool", str.startswith),
    _function(".endsWith", "string, string -> bool", str.endswith),
    _function(".charAt", "string, int -> string", strings.char_at),
    _function(".indexOf", _SEARCH, strings.index_of),
    _function(".lastIndexOf", _SEARCH, strings.last_index_of),
    _function(".lowerAscii", "string -> string", strings.lower_ascii),
    _function(".upperAscii", "string -> string", strings.upper_ascii),
    _function(".trim", "string -> string", strings.trim),
    _function(".replace", "string, string, string -> string", strings.replace),
    _function(".replace", "string, string, string, int -> string", strings.replace),
    _function(".split", _PIECES, strings.split),
    _function(".substring", "string, int -> string; string, int, int -> string", strings.substring),
    _function(".join", "list<string> -> string; list<string>, string -> string", strings.join),
    _function("strings.quote", "string -> string", strings.quote),
    _function("matches", "string, string -> bool", strings.matches),
    _function(".matches", "string, string -> bool", strings.matches),
    _function(".find", "string, string -> string", strings.find),
    _function(".findAll", _PIECES, strings.find_all),
]

_OPTIONALS = [
    _function("optional.of", "A -> optional<A>", Maybe),
    _function("optional.ofNonZeroValue", "A -> optional<A>", lists.unless_zero),
    _function("optional.none", "-> optional<A>", Maybe),
    _function("optional.unwrap", "list<optional<A>> -> list<A>", lists.unwrap),
    _function(".unwrapOpt", "list<optional<A>> -> list<A>", lists.unwrap),
    _function(".value", "optional<A> -> A", lists.value_of),
    _function(".hasValue", "optional<A> -> bool", lambda optional: optional.value is not ABSENT),
    _function(".or", "optional<A>, optional<A> -> optional<A>"),
    _function(".orValue", "optional<A>, A -> A"),
    _function(".first", "list<A> -> optional<A>", lists.first),
    _function(".last", "list<A> -> optional<A>", lists.last),
]

_QUANTITIES = [
    _function("quantity", "string -> quantity", Amount.parse),
    _function("isQuantity", "string -> bool", _succeeds(Amount.parse)),
    _function("sign", "quantity -> int", Amount.sign),
    _function(".compareTo", "quantity, quantity -> int", Amount.compare),
    _function(".isGreaterThan", "quantity, quantity -> bool", lambda a, b: a.compare(b) > 0),
    _function(".isLessThan", "quantity, quantity -> bool", lambda a, b: a.compare(b) < 0),
    _function(".isInteger", "quantity -> bool", Amount.is_integer),
    _function(".asInteger", "quantity -> int", Amount.as_integer),
    _function(".asApproximateFloat", "quantity -> double", Amount.as_float),
    _function(".add", _each("quantity, _ -> quantity", "quantity int"), Amount.add),
    _function(".sub", _each("quantity, _ -> quantity", "quantity int"), Amount.sub),
]

_VERSIONS = [
    _function("semver", "string -> semver; string, bool -> semver", versions.parse),
    _function("isSemver", "string -> bool; string, bool -> bool", _succeeds(versions.parse)),
    _function(".compareTo", "semver, semver -> int", versions.compare),
    _function(".isGreaterThan", "semver, semver -> bool", operator.gt),
    _function(".isLessThan", "semver, semver -> bool", operator.lt),
    _function(".major", "semver -> int", lambda version: versions.signed(version.major)),
    _function(".minor", "semver -> int", lambda version: versions.signed(version.minor)),
    _function(".patch", "semver -> int", lambda version: versions.signed(version.patch)),
]


def _by_name(*libraries: list[Iterator[Overload]]) -> dict[str, list[Overload]]:
    table = defaultdict(list)
    for overload in (overload for rows in libraries for row in rows for overload in row):
        table[overload.name].append(overload)
    return dict(table)


OVERLOADS = _by_name(_OPERATORS, _CONVERSIONS, _LISTS, _STRINGS, _OPTIONALS, _QUANTITIES, _VERSIONS)
CONVERSIONS = frozenset(["bool", "bytes", "double", "dyn", "int", "string", "type", "uint"])

# Kubernetes has these too. A selector that calls one is left unjudged.
_UNSUPPORTED_LIBRARIES = {
    "URL": "url isURL getScheme getHost getHostname getPort getEscapedPath getQuery",
    "IP": "ip isIP ip.isCanonical family isUnspecified isLoopback isGlobalUnicast"
    " isLinkLocalMulticast isLinkLocalUnicast",
    "CIDR": "cidr isCIDR containsIP containsCIDR prefixLength masked",
    "format": "format validate format.named format.dns1123Label format.dns1123Subdomain"
    " format.dns1035Label format.qualifiedName format.dns1123LabelPrefix"
    " format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.labelValue format.uri"
    " format.uuid format.byte format.date format.datetime",
    "time": "duration timestamp getFullYear getMonth getDayOfYear getDayOfMonth getDate"
    " getDayOfWeek getHours getMinutes getSeconds getMilliseconds",
    "authorizer": "path group serviceAccount resource subresource namespace name check errored"
    " error allowed reason fieldSelector labelSelector",
}
UNSUPPORTED = {
    name: library for library, names in _UNSUPPORTED_LIBRARIES.items() for name in names.split()
}
PROTOBUF_NAMESPACES = ("google.", "kubernetes.", "net.")
