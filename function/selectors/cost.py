"""The API server's estimate of a selector's worst-case cost."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

from function.selectors import advice
from function.selectors.limits import MAX_COST
from function.selectors.macros import ACCUMULATOR
from function.selectors.prices import PRICES, Price
from function.selectors.sizes import NO_PATH, ONE, Entries, Estimate, Size, merged
from function.selectors.tree import Node
from function.selectors.types import Type

Scope = Mapping[str, Estimate]

_NEW_LIST = 10
_NEW_MAP = 30
_SCALARS = {"bool", "int", "uint", "double", "duration", "timestamp"}
_PLAIN_INDEXES = {"[](list<A>, int)", "[](map<K, V>, K)"}


def estimate_cost(root: Node) -> int:
    """The cost of a checked selector. One over the limit is rejected."""
    estimator = _Estimator()
    cost = estimator.estimate(root, {}).cost
    if cost > MAX_COST:
        raise advice.too_costly(estimator.culprit or root)
    return cost


def _is_scalar(type_: Type) -> bool:
    return _is_scalar(type_.params[0]) if type_.name == "optional" else type_.name in _SCALARS


def _implied_size(estimate: Estimate) -> Size | None:
    return estimate.path.declared_size() or (ONE if _is_scalar(estimate.node.type) else None)


def _widest(estimates: Sequence[Estimate]) -> Size:
    return reduce(Size.union, [estimate.size for estimate in estimates] or [Size(0, 0)])


class _Estimator:
    def __init__(self) -> None:
        self.culprit: Node | None = None  # The first part that is over the limit by itself.

    def estimate(self, node: Node, scope: Scope) -> Estimate:
        estimate: Estimate = getattr(self, node.data)(node, scope)
        estimate.known_size = estimate.known_size or _implied_size(estimate)
        if estimate.cost > MAX_COST and not self.culprit:
            self.culprit = node
        return estimate

    def _children(self, node: Node, scope: Scope) -> list[Estimate]:
        if node.is_method:  # The receiver comes last, which matters because paths share room.
            arguments = [self.estimate(child, scope) for child in node.children[1:]]
            return [self.estimate(node.children[0], scope), *arguments]
        return [self.estimate(child, scope) for child in node.children]

    def constant(self, node: Node, scope: Scope) -> Estimate:
        length = len(node.value) if isinstance(node.value, str | bytes) else 1
        return Estimate(node, 0, Size(length, length))

    def variable(self, node: Node, scope: Scope) -> Estimate:
        bound = scope.get(node.dotted_name)
        if not bound:
            return Estimate(node, 1, path=NO_PATH.then(node.dotted_name))
        estimate = Estimate(node, 1, None, bound.entries, bound.path)
        return replace(estimate, known_size=_implied_size(estimate) or bound.known_size)

    def select(self, node: Node, scope: Scope) -> Estimate:
        operand = self.estimate(node.children[0], scope)
        if node.is_optional:
            return Estimate(node, operand.cost + 1)
        cost = operand.cost + (operand.node.type.name in ("map", "device", "quantity", "semver"))
        return Estimate(node, cost, path=operand.path.then(node.name))

    def presence(self, node: Node, scope: Scope) -> Estimate:
        return Estimate(node, self.estimate(node.children[0], scope).cost)

    def index(self, node: Node, scope: Scope) -> Estimate:
        operand, key = self._children(node, scope)
        cost = operand.cost + key.cost + 1
        if _PLAIN_INDEXES.isdisjoint(node.overloads):
            return Estimate(node, cost)
        size = operand.entries.values if operand.entries else None
        return Estimate(node, cost, size, path=operand.path.then("*"))

    def logic(self, node: Node, scope: Scope) -> Estimate:
        return Estimate(node, sum(term.cost for term in self._children(node, scope)))

    def choice(self, node: Node, scope: Scope) -> Estimate:
        condition, then, otherwise = self._children(node, scope)
        cost = condition.cost + max(then.cost, otherwise.cost)
        return Estimate(
            node, cost, _widest([then, otherwise]), merged(then.entries, otherwise.entries)
        )

    def call(self, node: Node, scope: Scope) -> Estimate:
        arguments = self._children(node, scope)
        estimate = Estimate(node, 0)
        for signature in node.overloads:
            rule = PRICES.get(signature) or PRICES.get(node.name)
            price = rule(*arguments) if rule else Price(1)
            estimate.cost = max(estimate.cost, price.cost)
            estimate.entries = price.entries or estimate.entries
            if price.size:
                estimate.known_size = price.size.union(estimate.known_size or price.size)
        estimate.cost += sum(argument.cost for argument in arguments)
        return estimate

    def new_list(self, node: Node, scope: Scope) -> Estimate:
        items = self._children(node, scope)
        cost = _NEW_LIST + sum(item.cost for item in items)
        return Estimate(
            node, cost, Size(len(items), len(items)), Entries(True, ONE, _widest(items))
        )

    def new_map(self, node: Node, scope: Scope) -> Estimate:
        parts = self._children(node, scope)
        keys, values = parts[::2], parts[1::2]
        entries = Entries(False, _widest(keys), _widest(values))
        cost = _NEW_MAP + sum(part.cost for part in parts)
        return Estimate(node, cost, Size(len(keys), len(keys)), entries)

    def bind(self, node: Node, scope: Scope) -> Estimate:
        value = self.estimate(node.children[0], scope)
        body = self.estimate(node.children[1], {**scope, node.name: value})
        if body.node.data == "variable" and body.node.dotted_name == node.name:
            # Kubernetes asks for this size once the name has gone out of scope.
            outer = scope.get(node.name) or Estimate(node, 0, path=value.path)
            body = self.estimate(body.node, {node.name: outer})
        # Kubernetes expands cel.bind to a loop over an empty list.
        return Estimate(node, _NEW_LIST + value.cost + body.cost, body.known_size, body.entries)

    def loop(self, node: Node, scope: Scope) -> Estimate:
        source, start = (self.estimate(child, scope) for child in node.children[:2])
        outer = {**scope, ACCUMULATOR: start}
        inner = {**outer, **self._loop_variables(source, node.value.variables)}
        condition, step = (self.estimate(child, inner) for child in node.children[2:4])
        result = self.estimate(node.children[4], outer)
        cost = source.cost + start.cost + result.cost
        cost += source.size.most * (condition.cost + step.cost)
        if start.node.data == "constant":
            return Estimate(node, cost, ONE)
        return Estimate(node, cost, source.size, step.entries)

    def _loop_variables(self, source: Estimate, names: Sequence[str]) -> Scope:
        entries = source.entries
        is_list = entries.is_list if entries else source.node.type.name == "list"
        key = ("@indices" if is_list else "@keys", entries.keys if entries else None)
        value = ("*", entries.values if entries else None)
        roles = [key, value] if len(names) == 2 else [value if is_list else key]
        return {
            name: Estimate(source.node, 0, size, path=source.path.then(step))
            for name, (step, size) in zip(names, roles, strict=True)
        }
