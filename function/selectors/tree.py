"""The tree that every later stage walks: cel-python's parse tree, less its one-child levels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import lark

from function.selectors.errors import UnjudgedError
from function.selectors.limits import MAX_DEPTH, MAX_NODES
from function.selectors.types import DYN, Type
from function.selectors.verdict import Key

Kind = Literal[
    "constant",  # `value`
    "variable",  # `name`
    "select",  # operand.`name`
    "presence",  # has(operand.`name`)
    "index",  # operand[key]
    "call",  # `name`(arguments), operators included
    "logic",  # two or more terms joined by `name`, which is && or ||
    "choice",  # condition ? then : otherwise
    "new_list",  # elements
    "new_map",  # key, value, key, value...
    "bind",  # cel.bind(`name`, value, body)
    "loop",  # range, start, condition, step, result: the expansion of `value`, a Loop
]


class Span(NamedTuple):
    start: int
    end: int


class Node(lark.Tree[Any]):
    """Nothing changes a node once its selector is compiled, so threads share trees."""

    children: list["Node"]  # type: ignore[assignment]  # Ours hold no tokens.

    # Set by the parser.
    source = ""
    is_method = False  # The first child is the receiver.
    is_optional = False  # `.?` or `[?]`
    optional_children: frozenset[int] = frozenset()  # `[?x]` and `{?k: v}`

    # Set by later stages.
    type: Type = DYN
    overloads: tuple[str, ...] = ()
    is_set_lookup = False
    key: Key | None = None

    def __init__(
        self,
        kind: Kind,
        span: Span,
        children: Sequence["Node"] = (),
        name: str = "",
        value: Any = None,
    ) -> None:
        super().__init__(kind, list(children))
        self.span = span
        self.name = name
        self.value = value
        self.depth: int = 1 + max((child.depth for child in children), default=0)
        self.weight: int = 1 + sum(child.weight for child in children)
        self.check_size()

    def check_size(self) -> None:
        if self.depth > MAX_DEPTH:
            raise UnjudgedError(f"the selector nests deeper than the {MAX_DEPTH} levels we follow")
        if self.weight > MAX_NODES:
            raise UnjudgedError(f"the selector expands to more than {MAX_NODES:,} operations")

    @property
    def text(self) -> str:
        return self.source[self.span.start : self.span.end]

    @property
    def dotted_name(self) -> str:
        """`a.b.c` for a chain of plain names, otherwise empty."""
        if self.data == "variable":
            return self.name.removeprefix(".")
        if self.data == "select" and not self.is_optional:
            prefix = self.children[0].dotted_name
            return prefix and f"{prefix}.{self.name}"
        return ""

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, children first."""
        order, pending = [], [self]
        while pending:
            order.append(pending.pop())
            pending += order[-1].children
        return reversed(order)


@dataclass(frozen=True, slots=True)
class Loop:
    """A comprehension as written. The checker and the cost estimate see its expansion."""

    gives: Literal["all", "exists", "one", "list", "map", "entries"]
    variables: tuple[str, ...]
    test: Node | None
    transform: Node | None
