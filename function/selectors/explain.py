"""Why a selector fails on a device, and the nearest fix."""

from typing import NamedTuple

from function.selectors import advice
from function.selectors.access import qualified
from function.selectors.amounts import Amount
from function.selectors.device import Device
from function.selectors.errors import SelectorError
from function.selectors.literal import cel_string
from function.selectors.tree import Node
from function.selectors.values import Domain, Map, NoKeyError, NoOverloadError, Value, type_name
from function.selectors.verdict import Key
from function.selectors.wording import a, clause, listing, nearest, shorten, show

_NOUNS = {"attributes": "attribute", "capacity": "capacity"}


class Reason(NamedTuple):
    message: str
    fix: str


def explain_error(error: SelectorError, device: Device | None = None) -> Reason:
    node: Node = error.node
    if isinstance(error, NoOverloadError):
        return _wrong_types(node, error.operands)
    if not isinstance(error, NoKeyError):
        return Reason(f"{clause(node)} fails: {error.message}", error.fix)
    container, key = error.container, error.key
    if device and isinstance(container, Domain) and isinstance(key, str):
        return missing_key(Key(container.section, container.name, key), device, is_guarded=False)
    if isinstance(container, tuple):
        message = f"{clause(node)} fails: a list of {len(container)} has no index {show(key)}"
        return Reason(message, "check size() first")
    fix = "test for the key with `in` first" if isinstance(container, Map) else "remove that step"
    return Reason(f"{clause(node)} fails: {a(type_name(container))} has no key {show(key)}", fix)


def not_a_bool(node: Node, value: Value) -> Reason:
    return Reason(
        f"{clause(node)} uses {show(value)} as a condition, and it is not a bool",
        f"compare it, as in == {show(value)}",
    )


def _wrong_types(node: Node, operands: tuple[Value, ...]) -> Reason:
    if node.data in ("logic", "choice", "loop") and len(operands) == 1:
        return not_a_bool(node, operands[0])
    types = [type_name(operand) for operand in operands]
    described = " and ".join(
        f"{a(type_)} ({show(operand)})" for type_, operand in zip(types, operands, strict=True)
    )
    message = f"{clause(node)} cannot be applied to {described}"
    if node.data not in ("call", "index") or len(operands) != len(node.children):
        return Reason(message, "check the value's type first, as in type(x) in [string]")
    if all(isinstance(operand, Amount) for operand in operands) and node.name == "==":
        message = f"{clause(node)} fails: the result of add() or sub() cannot be on the right of =="
    return Reason(message, advice.with_compare_to(node, types) or advice.usage(node, types))


def path_of(key: Key) -> str:
    step = f".{key.name}" if key.name.isidentifier() else f"[{cel_string(key.name)}]"
    return f"device.{key.section}[{cel_string(key.domain)}]{step}"


def missing_key(key: Key, device: Device, is_guarded: bool) -> Reason:
    published = [
        *(Key("attributes", *qualified(name, device.driver)) for name in sorted(device.attributes)),
        *(Key("capacity", *qualified(name, device.driver)) for name in sorted(device.capacity)),
    ]
    noun, name, domain = _NOUNS[key.section], shorten(key.name, 60), shorten(key.domain, 70)
    namesakes = [other for other in published if other.name == key.name]
    if namesakes:
        other = min(namesakes, key=lambda it: (it.domain != key.domain, it.section != key.section))
        facts = []
        if other.section != key.section:
            facts.append(f"{a(_NOUNS[other.section])}, not {a(noun)}")
        if other.domain != key.domain:
            facts.append(f"in the domain {other.domain}, not {domain}")
        fix = f"read {path_of(other)}"
        if other.section != key.section and other.section == "capacity":
            fix += ' and compare it with compareTo(quantity("..."))'
        elif not is_guarded and other.domain == device.driver != key.domain:
            fix += f", or test device.driver == {cel_string(domain)} first"
        return Reason(f"`{name}` is {', and '.join(facts)}", fix)

    siblings = [it.name for it in published if (it.section, it.domain) == (key.section, key.domain)]
    if close := nearest(key.name, siblings):
        return Reason(f"no {noun} `{name}`, did you mean `{close}`", f"write {close}")
    if not any(other.domain == key.domain for other in published) and key.domain != device.driver:
        domains = listing({other.domain for other in published}) or "none"
        return Reason(
            f"no {noun} `{name}`: the device has nothing in the domain {domain} (it has {domains})",
            "correct the domain, or test device.driver first so that other devices are passed over",
        )
    message = f"the device has no {noun} `{name}` (it has {listing(siblings) or 'none'})"
    if is_guarded:
        return Reason(message, "remove the test, or choose a device that publishes the key")
    return Reason(
        message, "use a key that it has: a has() guard alone would only turn this into no match"
    )
