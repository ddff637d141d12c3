"""Expand macros as Kubernetes does, because it checks and prices the expansion."""

from collections.abc import Sequence
from typing import Any

from function.selectors.errors import RejectedError
from function.selectors.tree import Kind, Loop, Node, Span

ACCUMULATOR = "@result"

# (name, number of arguments): (what it gives, number of variables)
LOOPS: dict[tuple[str, int], tuple[Any, int]] = {
    ("all", 2): ("all", 1),
    ("all", 3): ("all", 2),
    ("exists", 2): ("exists", 1),
    ("exists", 3): ("exists", 2),
    ("exists_one", 2): ("one", 1),
    ("exists_one", 3): ("one", 2),
    ("existsOne", 3): ("one", 2),
    ("filter", 2): ("list", 1),
    ("map", 2): ("list", 1),
    ("map", 3): ("list", 1),
    ("transformList", 3): ("list", 2),
    ("transformList", 4): ("list", 2),
    ("transformMap", 3): ("map", 2),
    ("transformMap", 4): ("map", 2),
    ("transformMapEntry", 3): ("entries", 2),
    ("transformMapEntry", 4): ("entries", 2),
}


def has(argument: Node, span: Span) -> Node:
    if argument.data != "select" or argument.is_optional:
        raise RejectedError(
            "has() takes a field selection, not an index or any other expression",
            'write has(map.key), or "key" in map',
        )
    return Node("presence", span, argument.children, argument.name)


def expand(name: str, receiver: Node, arguments: Sequence[Node], span: Span) -> Node | None:
    """The expansion of `receiver.name(arguments)`, or None if that is an ordinary call."""
    build = _Builder(name, span)
    match name, arguments:
        case "bind", [variable, value, body] if (receiver.data, receiver.name) == (
            "variable",
            "cel",
        ):
            return build.node("bind", value, body, name=build.variable_name(variable))
        case "optMap" | "optFlatMap", [variable, body]:
            return build.optional_map(receiver, variable, body)
    if (name, len(arguments)) in LOOPS:
        return build.loop(receiver, arguments)
    return None


class _Builder:
    """Makes the nodes of one expansion, which all stand for the same source text."""

    def __init__(self, macro: str, span: Span) -> None:
        self.macro = macro
        self.span = span

    def node(self, kind: Kind, *children: Node, name: str = "", value: Any = None) -> Node:
        return Node(kind, self.span, children, name, value)

    def call(self, name: str, *arguments: Node, is_method: bool = False) -> Node:
        call = self.node("call", *arguments, name=name)
        call.is_method = is_method
        return call

    def constant(self, value: bool | int) -> Node:
        return self.node("constant", value=value)

    def so_far(self) -> Node:
        return self.node("variable", name=ACCUMULATOR)

    def variable_name(self, argument: Node) -> str:
        if argument.data != "variable":
            raise RejectedError(
                f"{self.macro}() needs a plain name for its variable",
                f"start its arguments with a name, as in {self.macro}(x, ...)",
            )
        return argument.name

    def optional_map(self, receiver: Node, variable: Node, body: Node) -> Node:
        value = self.call("value", receiver, is_method=True)
        mapped = self.node("bind", value, body, name=self.variable_name(variable))
        return self.node(
            "choice",
            self.call("hasValue", receiver, is_method=True),
            self.call("optional.of", mapped) if self.macro == "optMap" else mapped,
            self.call("optional.none"),
            name="?:",
        )

    def loop(self, receiver: Node, arguments: Sequence[Node]) -> Node:
        gives, count = LOOPS[self.macro, len(arguments)]
        variables = tuple(map(self.variable_name, arguments[:count]))
        if len({*variables, "__result__"}) <= count:
            raise RejectedError(
                f"{self.macro}() cannot name a variable `{variables[-1]}` here", "rename it"
            )
        last = arguments[-1]
        if gives in ("all", "exists", "one"):
            loop, parts = Loop(gives, variables, last, None), self._quantifier(gives, last)
        else:
            is_filter = self.macro == "filter"
            test = arguments[count] if is_filter or len(arguments) > count + 1 else None
            transform = arguments[0] if is_filter else last
            loop = Loop(gives, variables, test, transform)
            parts = self._collector(loop, transform)
        return self.node("loop", receiver, *parts, name=self.macro, value=loop)

    def _quantifier(self, gives: str, test: Node) -> list[Node]:
        if gives == "one":
            counted = self.call("+", self.so_far(), self.constant(1))
            step = self.node("choice", test, counted, self.so_far(), name="?:")
            result = self.call("==", self.so_far(), self.constant(1))
            return [self.constant(0), self.constant(True), step, result]
        undecided = self.so_far() if gives == "all" else self.call("!", self.so_far())
        step = self.node("logic", self.so_far(), test, name="&&" if gives == "all" else "||")
        return [
            self.constant(gives == "all"),
            self.call("@notFalse", undecided),
            step,
            self.so_far(),
        ]

    def _collector(self, loop: Loop, transform: Node) -> list[Node]:
        if loop.gives == "list":
            start = self.node("new_list")
            step = self.call("+", self.so_far(), self.node("new_list", transform))
        else:
            start = self.node("new_map")
            key = [self.node("variable", name=loop.variables[0])] if loop.gives == "map" else []
            step = self.call("@insert", self.so_far(), *key, transform)
        if loop.test:
            step = self.node("choice", loop.test, step, self.so_far(), name="?:")
        return [start, self.constant(True), step, self.so_far()]
