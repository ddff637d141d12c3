"""Which attributes and capacities a selector names."""

from collections.abc import Mapping

from function.selectors.tree import Node
from function.selectors.verdict import Key

# What a node is known to be: literal text, or the steps that lead to it from `device`.
Known = str | tuple[str, ...] | None


def mark_keys(root: Node) -> frozenset[Key]:
    """Set `key` on each node that reads or tests a literal key, and return them all."""
    _trace(root, {"device": ()})
    return frozenset(node.key for node in root.walk() if node.key)


def _trace(node: Node, scope: Mapping[str, Known]) -> Known:
    if node.data == "bind":
        value, body = node.children
        return _trace(body, {**scope, node.name: _trace(value, scope)})
    if node.data == "loop":
        _trace(node.children[0], scope)
        _trace(node.children[3], {**scope, **dict.fromkeys(node.value.variables)})
        return None
    known = _known(node, [_trace(child, scope) for child in node.children], scope)
    match known:
        case ("attributes", domain, name):
            node.key = Key("attributes", domain, name)
        case ("capacity", domain, name):
            node.key = Key("capacity", domain, name)
    is_test = node.data == "presence" or (node.data, node.name) == ("call", "in")
    return None if is_test else known


def _known(node: Node, children: list[Known], scope: Mapping[str, Known]) -> Known:
    match node.data, node.name, children:
        case "constant", _, _ if isinstance(node.value, str):
            return node.value
        case "variable", _, _:
            return scope.get(node.dotted_name)
        case "select" | "presence", name, [tuple(steps)]:
            return (*steps, name)
        case ("index", _, [tuple(steps), str(name)]) | ("call", "in", [str(name), tuple(steps)]):
            return (*steps, name)
        case "call", "value" | "orValue" | "dyn", [tuple(steps), *_]:
            return steps
    return None
