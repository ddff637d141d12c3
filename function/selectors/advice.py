"""Why the API server refuses a selector, and what to write instead."""

from collections.abc import Collection, Sequence

from function.selectors.errors import RejectedError
from function.selectors.functions import OVERLOADS
from function.selectors.limits import MAX_COST
from function.selectors.literal import cel_string
from function.selectors.macros import LOOPS
from function.selectors.tree import Node
from function.selectors.types import Type
from function.selectors.versions import semver_call
from function.selectors.wording import a, clause, listing, nearest, shorten, source

MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}

_MACROS = {"has", "bind", "optMap", "optFlatMap", *(name for name, _ in LOOPS)}
_FAMILIAR_NAMES = {
    **dict.fromkeys(["lower", "toLower", "toLowerCase"], "lowerAscii"),
    **dict.fromkeys(["upper", "toUpper", "toUpperCase"], "upperAscii"),
    **dict.fromkeys(["len", "length"], "size"),
    "includes": "contains",
    "any": "exists",
}


def with_compare_to(comparison: Node, types: Sequence[str]) -> str:
    """How to write a comparison that involves a quantity or a version, or nothing if none does."""
    kind = next((name for name in types if name in ("quantity", "semver")), None)
    if not kind or comparison.name not in MIRRORED or len(comparison.children) != 2:
        return ""
    operator, sides = comparison.name, list(zip(comparison.children, types, strict=True))
    if sides[0][0].data == "constant":
        operator, sides = MIRRORED[operator], sides[::-1]
    left, right = (converted(node, type_, kind) for node, type_ in sides)
    return f"write {left}.compareTo({right}) {operator} 0"


def converted(node: Node, type_: str, kind: str) -> str:
    """The text of `node`, changed to give a quantity or a version."""
    if node.data == "constant":
        text = node.value if isinstance(node.value, str) else node.text
        if kind == "semver":
            return semver_call(text) or 'semver("1.2.3")'
        return f"quantity({cel_string(shorten(text, 40))})"
    text = shorten(source(node), 120)
    return f"{kind}({text})" if type_ == "string" else text


def no_overload(call: Node, types: Sequence[Type]) -> RejectedError:
    names = [type_.name for type_ in types]
    if fix := with_compare_to(call, names):
        what = " with ".join(map(a, types))
        return RejectedError(f"{clause(call)} compares {what}, which needs compareTo", fix)
    if call.data == "choice" and names[0] not in ("bool", "dyn", "any"):
        return not_a_condition(call.children[0])
    message = f"{clause(call)} cannot be applied to {' and '.join(map(a, types)) or 'nothing'}"
    return RejectedError(message, _skipped_domain(call) or usage(call, names))


def _skipped_domain(call: Node) -> str:
    """The fix for reading `device.attributes` as if its keys were names, not domains."""
    for operand in call.children:
        section = operand.children[0].dotted_name if operand.data in ("select", "index") else ""
        if section in ("device.attributes", "device.capacity") and call.data == "call":
            key = operand.name if operand.data == "select" else str(operand.children[1].value)
            domain, _, name = key.rpartition("/")
            if name.isidentifier():
                return (
                    f"index by domain first: {section}[{cel_string(domain or '<domain>')}].{name}"
                )
    return ""


def usage(call: Node, types: Sequence[str]) -> str:
    """What to do about a call whose operands have the wrong types."""
    if call.name in ("compareTo", "isGreaterThan", "isLessThan") and len(types) == 2:
        argument = call.children[1]
        kind = "semver" if types[0] == "any" else types[0]  # No attribute is a quantity.
        if kind in ("quantity", "semver") and argument.data == "constant":
            return f"pass {converted(argument, types[1], kind)}"
    if call.data == "index":
        return "index a list with an int, and a map with a key of its own type"
    if call.name == "in":
        return "look for a value in a list of its own type; for a substring, use contains()"
    if call.name == "!":
        return "negate only a condition"
    if not call.name[0].isalpha():
        return "give both sides the same type, with int(), double() or string() if need be"
    return f"call it as {' or '.join(overload.signature for overload in OVERLOADS[call.name][:4])}"


def not_a_condition(node: Node) -> RejectedError:
    fix = (
        "add hasValue() or orValue(false)"
        if node.type.name == "optional"
        else "compare it, with =="
    )
    return RejectedError(f"{clause(node)} gives {a(node.type)}, not a bool", fix)


def mixed_literal(literal: Node, first: Type, other: Type) -> RejectedError:
    return RejectedError(
        f"{clause(literal)} mixes {first} and {other}",
        "give every entry the same type, or wrap each in dyn()",
    )


def not_iterable(loop: Node, over: Type) -> RejectedError:
    return RejectedError(
        f"{loop.name}() cannot loop over {clause(loop.children[0])}, which is {a(over)}",
        "loop over a list or a map",
    )


def unknown_variable(name: str, scope: Collection[str]) -> RejectedError:
    message = f"no variable `{shorten(name, 60)}`"
    if close := nearest(name, scope):
        return RejectedError(f"{message}, did you mean `{close}`", f"write {close}")
    return RejectedError(
        message, 'quote a string; read a key as device.attributes["<domain>"].<name>'
    )


def unknown_field(select: Node, owner: Type, fields: Collection[str]) -> RejectedError:
    name = shorten(select.name, 60)
    if owner.name != "device":
        fix = f"call it: {name}()" if name in OVERLOADS else f"remove .{name}"
        return RejectedError(f"{clause(select.children[0])} is {a(owner)} and has no fields", fix)
    if close := nearest(name, fields):
        return RejectedError(f"device has no `{name}`, did you mean `{close}`", f"write {close}")
    return RejectedError(
        f"device has no `{name}`, only {listing(fields)}",
        f'read an attribute as device.attributes["<domain>"].{name}',
    )


def unknown_function(call: Node) -> RejectedError:
    name = shorten(call.name, 60)
    if name in _MACROS:
        return RejectedError(
            f"{clause(call)} is not a valid use of {name}()",
            "follow has(map.key), list.exists(x, condition) or cel.bind(x, value, condition)",
        )
    known = [*_MACROS, *(function for function in OVERLOADS if function[0].isalpha())]
    if close := _FAMILIAR_NAMES.get(name) or nearest(name, known):
        return RejectedError(f"no function `{name}`, did you mean `{close}`", f"write {close}")
    return RejectedError(f"no function `{name}`", "use the functions of Kubernetes' CEL libraries")


def too_costly(culprit: Node) -> RejectedError:
    message = f"the estimated cost of {clause(culprit)} is over the limit of {MAX_COST:,}"
    if fix := with_compare_to(culprit, [child.type.name for child in culprit.children]):
        return RejectedError(message, fix)
    if culprit.name in ("==", "!=") and culprit.children[0].type.name == "type":
        return RejectedError(message, "test a type with `in`, as in type(x) in [string]")
    if culprit.data == "loop":
        return RejectedError(message, "nest fewer loops, over lists of a known size")
    return RejectedError(
        message,
        "apply it directly to an attribute, guarded by has() if need be:"
        " Kubernetes knows no size for what orValue(), string() or a list of strings gives",
    )
