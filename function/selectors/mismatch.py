"""Why a selector is false for a device: the clause, the value found and the nearest fix."""

from collections.abc import Callable, Mapping

from function.selectors.advice import MIRRORED
from function.selectors.amounts import Amount, spell
from function.selectors.device import Device
from function.selectors.errors import SelectorError
from function.selectors.explain import Reason, missing_key
from function.selectors.semver import Version
from function.selectors.tree import Node
from function.selectors.values import ABSENT, Maybe, Value, type_name
from function.selectors.versions import semver_call
from function.selectors.wording import a, clause, show

_NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_METHODS = {"isGreaterThan": ">", "isLessThan": "<"}
_NUMBERS = {"int", "uint", "double"}
_OTHER_DEVICE = "or choose another device"

# What each name from cel.bind stands for, and the names in scope where it was bound.
Scope = Mapping[str, tuple[Node, "Scope"]]


class Mismatch:
    """Reads the reason off the outcomes that one evaluation left behind."""

    def __init__(self, device: Device, outcome_of: Callable[[Node], Value]) -> None:
        self._device = device
        self._outcome_of = outcome_of
        self._spare_reasons = 2  # A message has room for a few alternatives, not for all.

    def explain(self, node: Node, wanted: bool, scope: Scope) -> Reason:
        """Why `node` did not give `wanted`."""
        match node.data, node.name:
            case "logic", _:
                return self._terms(node, wanted, scope)
            case "call", "!":
                return self.explain(node.children[0], not wanted, scope)
            case "bind", _:
                value, body = node.children
                return self.explain(body, wanted, {**scope, node.name: (value, scope)})
            case "variable", name if name in scope:
                value, outer = scope[name]
                return self.explain(value, wanted, outer)
            case "choice", _:
                condition, then, otherwise = node.children
                taken = self._outcome_of(condition) is True
                branch = then if taken else otherwise
                if branch.data == "constant":
                    return self.explain(condition, not taken, scope)
                return self.explain(branch, wanted, scope)
        return self._absence(node) or self._comparison(node, wanted) or self._plain(node, wanted)

    def _terms(self, node: Node, wanted: bool, scope: Scope) -> Reason:
        wrong = [term for term in node.children if self._outcome_of(term) is (not wanted)]
        if not wrong:
            return self._plain(node, wanted)
        if (node.name == "&&") == wanted:
            return self.explain(wrong[0], wanted, scope)
        shown = wrong[: 1 + self._spare_reasons]
        self._spare_reasons -= len(shown) - 1
        reasons = [self.explain(term, wanted, scope) for term in shown]
        messages = dict.fromkeys(reason.message for reason in reasons)
        return Reason("; ".join(messages), reasons[0].fix)

    def _absence(self, node: Node) -> Reason | None:
        """A key that the clause tests for, or reads optionally, and the device lacks."""
        for part in node.walk() if node.data != "loop" else ():
            outcome = self._outcome_of(part)
            is_test = part.data == "presence" or (part.data, part.name) == ("call", "in")
            is_empty = isinstance(outcome, Maybe) and outcome.value is ABSENT
            if part.key and (outcome is False if is_test else is_empty):
                return missing_key(part.key, self._device, is_guarded=True)
        return None

    def _comparison(self, node: Node, wanted: bool) -> Reason | None:
        operator = _METHODS.get(node.name, node.name)
        if node.data != "call" or operator not in MIRRORED:
            return None
        left, right = node.children
        if left.name == "compareTo" and left.data == "call" and right.text == "0":
            left, right = left.children
        if not _subjects(left):
            left, right, operator = right, left, MIRRORED[operator]
        found, asked = self._outcome_of(left), self._outcome_of(right)
        if not _subjects(left) or not _is_value(found) or not _is_value(asked):
            return None
        return _compared(node, left, operator if wanted else _NEGATED[operator], found, asked)

    def _plain(self, node: Node, wanted: bool) -> Reason:
        message = f"{clause(node)} is {show(not wanted)}"
        facts = {
            f"{name} is {show(outcome)}": None
            for name, part in _subjects(node)
            if _is_value(outcome := self._outcome_of(part))
        }
        if not facts:
            return Reason(message, f"change or remove that clause, {_OTHER_DEVICE}")
        return Reason(
            f"{', '.join(list(facts)[:3])}, so {message}",
            f"change the clause to accept that value, {_OTHER_DEVICE}",
        )


def _is_value(outcome: Value) -> bool:
    return outcome is not ABSENT and not isinstance(outcome, SelectorError)


def _name(node: Node) -> str:
    """What `node` reads from the device, if that is all it does."""
    if node.data == "presence" or (node.data, node.name) == ("call", "in"):
        return ""
    if node.key:
        return node.key.name
    is_field = node.dotted_name in ("device.driver", "device.allowMultipleAllocations")
    return node.name if is_field else ""


def _subjects(node: Node) -> list[tuple[str, Node]]:
    return [(name, part) for part in node.walk() if (name := _name(part))]


def _compared(node: Node, subject: Node, operator: str, found: Value, asked: Value) -> Reason:
    """`found <operator> asked` should have held."""
    stated = f"{_name(subject) or clause(subject)} is {show(found)}"
    types = {type_name(found), type_name(asked)}
    if len(types) > 1 and not types <= _NUMBERS:
        literal = semver_call(str(found)) if isinstance(found, Version) else show(found)
        kinds = f"{a(type_name(found))}, and {show(asked)} is {a(type_name(asked))}"
        return Reason(f"{stated}, {kinds}", f"compare it with {literal}")
    if operator == "!=":
        return Reason(f"{stated}, which {clause(node)} rules out", f"remove it, {_OTHER_DEVICE}")
    if isinstance(found, Amount) and (gap := asked.value - found.value):
        relation = f"{spell(abs(gap))} {'short of' if gap > 0 else 'over'}"
    else:
        relation = {
            "==": "not",
            "<": "not below",
            "<=": "above",
            ">": "not above",
            ">=": "below",
        }[operator]
    bound = {"=": "", "<": "at most ", ">": "at least "}[operator[0]]
    return Reason(
        f"{stated}, {relation} {show(asked)}", f"ask for {bound}{show(found)}, {_OTHER_DEVICE}"
    )
