"""Evaluate a checked selector: cel-python's interpreter, with Kubernetes' rules at each node."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

from celpy.evaluation import Activation, Evaluator

from function.selectors import access, lists, loops
from function.selectors.check import TYPE_NAMES
from function.selectors.dispatch import FUNCTIONS, entry_name
from function.selectors.errors import EvaluationError, PanicError, UnjudgedError
from function.selectors.limits import MAX_BOUND_DEPTH, spend
from function.selectors.tree import Node
from function.selectors.types import Type
from function.selectors.values import (
    ABSENT,
    BoundEmpty,
    Map,
    Maybe,
    NoOverloadError,
    Value,
    equal,
    require_hashable,
)

_ACTIVATION = Activation(functions=FUNCTIONS)


@dataclass(slots=True)
class _Pending:
    """What cel.bind has named. Kubernetes evaluates it when it is first read."""

    node: Node
    scope: Mapping[str, Value]
    outcome: Value = ABSENT


class SelectorEvaluator(Evaluator):
    """One evaluation. It keeps what each node last gave, for the explanation."""

    # cel-python's own logger would print the whole function table when the server debugs.
    logger = logging.Logger(__name__, logging.WARNING)

    def __init__(self, root: Node, variables: Mapping[str, Value]) -> None:
        super().__init__(root, _ACTIVATION)
        self._scope = variables
        self._outcomes: dict[int, Value] = {}
        self._depth = 0

    def outcome_of(self, node: Node) -> Value:
        """A value, an error, or ABSENT if the node was never reached."""
        return self._outcomes.get(id(node), ABSENT)

    def value(self, node: Node) -> Value:
        spend(1)
        try:
            outcome = self._outcomes[id(node)] = self.visit(node)
        except (EvaluationError, PanicError) as error:
            error.node = error.node or node
            self._outcomes[id(node)] = error
            raise
        return outcome

    def attempt(self, node: Node, scope: Mapping[str, Value] | None = None) -> Value:
        """A node's value, or the error that it gives."""
        outer, self._scope = self._scope, scope or self._scope
        try:
            return self.value(node)
        except EvaluationError as error:
            spend(2)
            return error.with_traceback(None)
        finally:
            self._scope = outer

    def constant(self, node: Node) -> Value:
        return node.value

    def select(self, node: Node) -> Value:
        value, is_optional = self._follow(node)
        return Maybe(value) if is_optional else value

    variable = index = choice = select

    def presence(self, node: Node) -> bool:
        found, is_optional = self._follow(node)
        return found is not ABSENT if is_optional else bool(found)

    def _follow(self, node: Node) -> tuple[Value, bool]:
        """Walk a chain such as `a.?b[c].d`. After its first optional link, all are optional.

        Kubernetes makes `?:` and has() links too, so `c ? has(a.?b.c) : d` gives an optional.
        """
        if node.data == "choice":
            condition = self.value(node.children[0])
            if not isinstance(condition, bool):
                raise NoOverloadError(condition)
            return self._follow(node.children[1 if condition else 2])
        if node.data not in ("select", "presence", "index"):
            root = self._read(node.dotted_name) if node.data == "variable" else self.value(node)
            return (access.reopen(root), True) if isinstance(root, Maybe) else (root, False)
        spend(1)
        operand, is_optional = self._follow(node.children[0])
        if operand is ABSENT:
            return ABSENT, True
        is_optional |= node.is_optional
        key = self._key(node.children[1]) if node.data == "index" else node.name
        if is_optional:
            found = access.find(operand, key)
        elif node.data == "presence":
            found = access.find(operand, key) is not ABSENT
        else:
            found = access.get(operand, key)
        self._outcomes[id(node)] = found
        return found, is_optional

    def _key(self, node: Node) -> Value:
        return self.select(node) if node.data == "presence" else self.value(node)

    def _read(self, name: str) -> Value:
        value = self._scope[name] if name in self._scope else Type(TYPE_NAMES[name].name)
        if not isinstance(value, _Pending):
            return value
        if value.outcome is ABSENT:
            # This runs on top of the reader's frames, so depths add up along a chain of binds.
            outer = self._depth
            self._depth += value.node.depth
            if self._depth > MAX_BOUND_DEPTH:
                raise UnjudgedError("the selector's cel.bind values nest deeper than we follow")
            try:
                value.outcome = self.attempt(value.node, value.scope)
            finally:
                self._depth = outer
        if isinstance(value.outcome, EvaluationError):
            raise value.outcome
        return BoundEmpty() if value.outcome == () else value.outcome

    def bind(self, node: Node) -> Value:
        value, body = node.children
        scope = {**self._scope, node.name: _Pending(value, self._scope)}
        return _raised(self.attempt(body, scope))

    def logic(self, node: Node) -> bool:
        return loops.decide(node.name == "||", map(self.attempt, node.children))

    def loop(self, node: Node) -> Value:
        outer = self._scope
        return loops.run(
            node.value,
            self.value(node.children[0]),
            lambda part, variables: self.attempt(part, {**outer, **variables}),
        )

    def call(self, node: Node) -> Value:
        if node.name in ("or", "orValue"):
            return self._fall_back(node)
        if node.is_set_lookup:
            return self._look_up(*node.children)
        if len(node.children) == 2:  # Kubernetes evaluates both before it looks for an error.
            arguments = list(map(_raised, list(map(self.attempt, node.children))))
        else:
            arguments = list(map(self.value, node.children))
        function = cast(Callable[..., Any], self.activation.functions[entry_name(node)])
        return function(*arguments)

    def _fall_back(self, node: Node) -> Value:
        optional = self.value(node.children[0])
        if not isinstance(optional, Maybe):
            return optional
        if optional.value is ABSENT:
            return self.value(node.children[1])
        return optional if node.name == "or" else lists.value_of(optional)

    def _look_up(self, needle: Node, haystack: Node) -> bool:
        """`x in [constants]`, which Kubernetes turns into a lookup in a hash set."""
        items = self.value(haystack)
        if not items:
            return False
        value = self.value(needle)
        require_hashable(value)
        return any(equal(value, item) and (type(value) is float or value == item) for item in items)

    def new_list(self, node: Node) -> Value:
        elements = (self._element(node, position) for position in range(len(node.children)))
        return tuple(element for element in elements if element is not ABSENT)

    def new_map(self, node: Node) -> Map:
        spend(3)
        entries = Map()
        for position in range(0, len(node.children), 2):
            entries.put(self.value(node.children[position]), self._element(node, position + 1))
        return entries

    def _element(self, literal: Node, position: int) -> Value:
        value = self.value(literal.children[position])
        if position not in literal.optional_children:
            return value
        if not isinstance(value, Maybe):
            raise NoOverloadError(value)
        return lists.element_of(value)


def _raised(outcome: Value) -> Value:
    if isinstance(outcome, EvaluationError):
        raise outcome
    return outcome
