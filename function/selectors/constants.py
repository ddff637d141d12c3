"""What the API server works out ahead of time. A mistake found here rejects the selector."""

from function.selectors import strings
from function.selectors.access import KEY_TYPES
from function.selectors.dispatch import PATTERN_FUNCTIONS
from function.selectors.errors import EvaluationError, RejectedError
from function.selectors.evaluate import SelectorEvaluator
from function.selectors.explain import explain_error
from function.selectors.functions import CONVERSIONS
from function.selectors.tree import Node
from function.selectors.values import Uint, Value, type_name
from function.selectors.wording import clause

_HASHED = (bool, int, Uint, float, str)


def check_constants(root: Node) -> None:
    constants: dict[int, Value] = {}
    for node in root.walk():
        try:
            _check_arguments(node, constants)
            if _is_constant(node, constants):
                constants[id(node)] = SelectorEvaluator(node, {}).value(node)
        except EvaluationError as error:
            error.node = error.node or node
            raise RejectedError(*explain_error(error)) from None


def _is_constant(node: Node, constants: dict[int, Value]) -> bool:
    if node.data == "variable":
        return node.type.name == "type"
    if node.is_set_lookup:
        return not constants[id(node.children[1])]
    is_foldable = node.data in ("constant", "new_list", "new_map") or (
        node.data == "call" and node.name in CONVERSIONS
    )
    return is_foldable and all(id(child) in constants for child in node.children)


def _check_arguments(node: Node, constants: dict[int, Value]) -> None:
    if node.data not in ("call", "index"):
        return
    if node.name == "matches" and not node.is_method and node.children[0].data == "constant":
        # Kubernetes validates the first argument, even in the form where that is the text.
        strings.compile_pattern(node.children[0].value)
    if len(node.children) < 2 or id(node.children[1]) not in constants:
        return
    second = constants[id(node.children[1])]
    if node.name in PATTERN_FUNCTIONS and isinstance(second, str):
        strings.compile_pattern(second)
    elif node.data == "index" and type(second) not in KEY_TYPES:
        raise RejectedError(
            f"{clause(node)} has a {type_name(second)} as its index", "use a string or a number"
        )
    elif node.overloads == ("in(A, list<A>)",):
        node.is_set_lookup = all(type(item) in _HASHED for item in second)
