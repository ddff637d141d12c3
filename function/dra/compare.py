"""Where classes and real nodes differ."""

from collections.abc import Iterator, Sequence

from function.core.problems import Problem, Reason, quoted
from function.dra.dialects.dialect import WHOLE, Entry
from function.dra.expressions import identifying_attributes, is_minimum
from function.dra.sites import Site
from function.dra.slices import RealNode
from function.hardware.identify import within_tolerance
from function.selectors.device import Device
from function.selectors.quantity import Quantity
from function.selectors.semver import Version


def compare(classes: Sequence[Site], nodes: Sequence[RealNode]) -> Iterator[Problem]:
    """Each class against the node most like it, unless another class describes that node."""
    table = {
        (site.class_name, node.name): [p for entry in site.claimed for p in _entry(entry, node)]
        for site in classes
        for node in nodes
    }
    described = {node for (_, node), problems in table.items() if not problems}
    for site in classes:
        drivers = {entry.spec.driver for entry in site.claimed}
        related = [n.name for n in nodes if drivers & {s.device.driver for s in n.node.specimens}]
        if all(table[site.class_name, node] for node in related):
            others = [table[site.class_name, node] for node in related if node not in described]
            yield from min(others, key=len, default=[])


def _entry(entry: Entry, node: RealNode) -> list[Problem]:
    of_driver = [s for s in node.node.specimens if s.device.driver == entry.spec.driver]
    if not of_driver:
        message, fix = f"{node.name} has no device of this driver", "see that the driver runs there"
        return [(entry.at / "driver").error(Reason.HARDWARE_MISMATCH, message, fix)]
    whole = [s.device for s in of_driver if s.variant == WHOLE]
    if not whole and entry.spec.partitions:  # A card that is cut shows only its parts.
        return min((list(_attributes(entry, s.device, node)) for s in of_driver), key=len)
    verdicts = [[*_attributes(entry, d, node), *_capacity(entry, d, node)] for d in whole]
    if verdicts and all(verdicts):
        return min(verdicts, key=len)
    if (count := verdicts.count([])) != entry.spec.count:
        message = f"{node.name} has {count} such devices, not {entry.spec.count}"
        return [(entry.at / "count").error(Reason.HARDWARE_MISMATCH, message, f"declare {count}")]
    return []


def _attributes(entry: Entry, device: Device, node: RealNode) -> Iterator[Problem]:
    real = {entry.dialect.spell(key): value for key, value in device.attributes.items()}
    wanted = {**entry.dialect.implied(entry), **identifying_attributes(entry, WHOLE)}
    for key, declared in wanted.items():
        found = real.get(key)
        versions = isinstance(found, Version) and isinstance(declared, Version)
        if versions and is_minimum(key, declared) and found >= declared:  # type: ignore[operator]
            continue
        if (type(found), found) != (type(declared), declared):
            has = "no such attribute" if found is None else quoted(str(found))
            message = f"{node.name} publishes {has}, not {quoted(str(declared))}"
            at = entry.at / "attributes" / key
            yield at.error(Reason.HARDWARE_MISMATCH, message, "declare what it publishes")


def _capacity(entry: Entry, device: Device, node: RealNode) -> Iterator[Problem]:
    dialect = entry.dialect
    real = {dialect.spell(key): size for key, size in device.capacity.items()}
    identifying = dialect.identifying_capacity(entry, WHOLE)
    for key, declared in entry.capacity.items():
        at, found = entry.at / "capacity" / key, real.get(key)
        if found is None:
            if key in identifying and not dialect.unsure_of_capacity:
                message = f"{node.name} publishes no such capacity"
                yield at.error(Reason.HARDWARE_MISMATCH, message, "remove it")
        elif found < declared:
            short = Quantity.of(declared.value - found.value)
            message = f"{node.name} publishes {found}, {short} short of {declared}"
            yield at.error(Reason.HARDWARE_MISMATCH, message, f"declare {found}")
        elif key in identifying and not within_tolerance(found.value, declared.value):
            message = f"{node.name} publishes {found}, which a class for {declared} would not match"
            yield at.error(Reason.HARDWARE_MISMATCH, message, f"declare {found}")
