"""The API server's type check. It leaves each node's type and possible overloads on the node."""

from collections.abc import Callable, Mapping

from function.selectors import advice
from function.selectors.errors import RejectedError, UnjudgedError
from function.selectors.functions import OVERLOADS, PROTOBUF_NAMESPACES, UNSUPPORTED
from function.selectors.macros import ACCUMULATOR
from function.selectors.tree import Node
from function.selectors.types import ANY, BOOL, DYN, INT, Inference, Type, most_general, parse_types
from function.selectors.values import type_name

Scope = Mapping[str, Type]

DEVICE_FIELDS = {
    name: parse_types(type_)[0]
    for name, type_ in {
        "driver": "string",
        "attributes": "map<string, map<string, any>>",
        "capacity": "map<string, map<string, quantity>>",
        "allowMultipleAllocations": "bool",
    }.items()
}
# The names that stand for types, as in `type(x) == string`.
TYPE_NAMES = {
    **{name: Type(name) for name in ("bool", "bytes", "double", "int", "null_type", "string")},
    "uint": Type("uint"),
    "type": Type("type"),
    "list": Type("list", (DYN,)),
    "map": Type("map", (DYN, DYN)),
    "optional_type": Type("optional"),
}


def check(root: Node) -> None:
    checker = _Checker()
    checker.check(root, {"device": Type("device")})
    for node in root.walk():
        node.type = checker.inference.resolve(node.type, unknown=DYN)
        if node.data in ("new_list", "new_map"):
            _require_one_type(node)
    if root.type not in (BOOL, ANY):
        raise advice.not_a_condition(root)
    for name, type_ in checker.locals:
        # Kubernetes takes a variable that holds a type for the name of a type.
        if checker.inference.resolve(type_).name != "type":
            continue
        if name in TYPE_NAMES:
            raise UnjudgedError("the selector gives a variable the name of a type", "rename it")
        raise RejectedError(f"the variable `{name}` holds a type", "use the type directly")


def _require_one_type(literal: Node) -> None:
    types = [child.type for child in literal.children]
    for position in literal.optional_children:
        if not types[position].params:
            raise UnjudgedError("a `?` entry of unknown type crashes Kubernetes' own check")
        types[position] = types[position].params[0]
    for column in [types] if literal.data == "new_list" else [types[::2], types[1::2]]:
        for other in column:
            if other != column[0]:
                raise advice.mixed_literal(literal, column[0], other)


class _Checker:
    def __init__(self) -> None:
        self.inference = Inference()
        self.locals: list[tuple[str, Type]] = []

    def check(self, node: Node, scope: Scope) -> Type:
        rule: Callable[[Node, Scope], Type] = getattr(self, node.data)
        node.type = rule(node, scope)
        return node.type

    def constant(self, node: Node, scope: Scope) -> Type:
        return Type(type_name(node.value))

    def variable(self, node: Node, scope: Scope) -> Type:
        name = node.dotted_name
        if name in scope:
            self.locals.append((name, scope[name]))
            return scope[name]
        if name in TYPE_NAMES:
            return Type("type", (TYPE_NAMES[name],))
        raise advice.unknown_variable(name, scope)

    def select(self, node: Node, scope: Scope) -> Type:
        if node.dotted_name.startswith(PROTOBUF_NAMESPACES):
            raise UnjudgedError(f"we do not evaluate names such as `{node.dotted_name[:60]}`")
        operand = self.inference.resolve(self.check(node.children[0], scope))
        is_optional = operand.name == "optional"
        target = operand.params[0] if is_optional else operand
        if target.name == "map":
            field = target.params[1]
        elif target.name == "device" and node.name in DEVICE_FIELDS:
            field = DEVICE_FIELDS[node.name]
        elif target.is_dynamic or target.is_variable:
            self.inference.unify([DYN], [target])
            field = DYN
        else:
            raise advice.unknown_field(node, target, DEVICE_FIELDS)
        return Type("optional", (field,)) if is_optional or node.is_optional else field

    def presence(self, node: Node, scope: Scope) -> Type:
        self.select(node, scope)
        return BOOL

    def logic(self, node: Node, scope: Scope) -> Type:
        for term in node.children:
            if not self.inference.unify([self.check(term, scope)], [BOOL]):
                raise advice.not_a_condition(term)
        return BOOL

    def call(self, node: Node, scope: Scope) -> Type:
        if node.name in UNSUPPORTED:
            library = UNSUPPORTED[node.name]
            raise UnjudgedError(f"we do not evaluate {node.name}(), of the {library} functions")
        if node.name not in OVERLOADS:
            raise advice.unknown_function(node)
        # The order matters to inference: Kubernetes checks the receiver last.
        for child in node.children[node.is_method :] + node.children[: node.is_method]:
            self.check(child, scope)
        given = [child.type for child in node.children]
        fitting = {}
        for overload in OVERLOADS[node.name]:
            if overload.is_method == node.is_method and len(overload.params) == len(given):
                result, *wanted = self.inference.instantiate([overload.result, *overload.params])
                if self.inference.unify(given, wanted):
                    fitting[overload.signature] = self.inference.resolve(result)
        if not fitting:
            raise advice.no_overload(node, [self.inference.resolve(type_, DYN) for type_ in given])
        node.overloads = tuple(fitting)
        first, *others = fitting.values()
        return first if first.is_dynamic or all(other == first for other in others) else DYN

    index = choice = call

    def new_list(self, node: Node, scope: Scope) -> Type:
        return Type("list", self._columns(node, scope, 1))

    def new_map(self, node: Node, scope: Scope) -> Type:
        return Type("map", self._columns(node, scope, 2))

    def _columns(self, node: Node, scope: Scope, width: int) -> tuple[Type, ...]:
        """The type of a list's elements, or of a map's keys and values."""
        columns: dict[int, Type] = {}
        for position, child in enumerate(node.children):
            type_ = self.check(child, scope)
            if position in node.optional_children and not type_.is_dynamic:
                if type_.name != "optional":
                    raise RejectedError("a `?` entry is not an optional value", "remove the `?`")
                type_ = type_.params[0]
            if so_far := columns.get(position % width):
                if not self.inference.unify([so_far], [type_]):
                    raise advice.mixed_literal(node, so_far, type_)
                type_ = most_general(so_far, type_)
            columns[position % width] = type_
        return tuple(columns.get(column) or self.inference.variable() for column in range(width))

    def bind(self, node: Node, scope: Scope) -> Type:
        value, body = node.children
        inner = {**scope, node.name: self.check(value, scope)}
        self.locals.append((node.name, value.type))
        return self.inference.resolve(self.check(body, inner))

    def loop(self, node: Node, scope: Scope) -> Type:
        source, start, condition, step, result = node.children
        over = self.inference.resolve(self.check(source, scope))
        names = node.value.variables
        if over.name == "list":
            types = (INT, over.params[0])[-len(names) :]
        elif over.name == "map":
            types = over.params
        elif over.name == "dyn" or over.is_variable:
            self.inference.unify([DYN], [over])
            types = (DYN, DYN)
        else:
            raise advice.not_iterable(node, over)
        outer = {**scope, ACCUMULATOR: self.check(start, scope)}
        inner = {**outer, **dict(zip(names, types, strict=False))}
        self.check(condition, inner)
        self.inference.unify([start.type], [self.check(step, inner)])
        return self.inference.resolve(self.check(result, outer))
