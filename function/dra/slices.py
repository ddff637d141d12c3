"""A real node, from its ResourceSlices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from function.api import text
from function.api.devices import DeviceSpec
from function.api.kubernetes import Amount, Counters, Slice, SliceDevice
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.dra.describe import Group, groups_of
from function.dra.dialects import dialect_of
from function.dra.dialects.dialect import Entry
from function.dra.node import Counter, Node, Slot, Specimen
from function.dra.sites import entries_of
from function.selectors.device import Device
from function.selectors.quantity import Quantity


@dataclass(frozen=True, slots=True)
class RealNode:
    name: str
    node: Node
    groups: Sequence[Group]
    entries: tuple[Entry, ...]

    def devices(self, class_name: str) -> list[Json]:
        """The `devices` of a class that describes it."""
        return [group.describe(class_name) for group in self.groups]


def check_slice(spec: Slice, at: At) -> Iterator[Problem]:
    for device in spec.devices:
        where = (at / "devices")[device.name]
        try:
            _device(spec, device)
        except ValueError as error:
            message = f"the API server refuses the whole slice: {error}"
            yield where.error(Reason.INVALID_FIELD, message, "upgrade the driver")
        defaults = [measure.request_policy.default for measure in device.capacity.values()]
        yield from _check_amounts([d for d in defaults if d is not None], where / "capacity")
        yield from _check_amounts(_amounts(device.consumes_counters), where / "consumesCounters")
    yield from _check_amounts(_amounts(spec.shared_counters), at / "sharedCounters")


def _amounts(sets: list[Counters]) -> list[Amount]:
    return [measure.value for counters in sets for measure in counters.counters.values()]


def _check_amounts(amounts: list[Amount], at: At) -> Iterator[Problem]:
    for amount in amounts:
        yield from text.check_quantity(str(amount), at)


def _device(spec: Slice, device: SliceDevice) -> Device:
    capacity = {key: {"value": str(measure.value)} for key, measure in device.capacity.items()}
    return Device.from_slice(spec.driver, device.as_json() | {"capacity": capacity})


def _value(amount: Amount) -> Fraction:
    return Quantity.parse(str(amount)).value


def _counters(spec: Slice, sets: list[Counters]) -> dict[Counter, Fraction]:
    return {
        (f"{spec.driver}/{counters.name or counters.counter_set}", name): _value(measure.value)
        for counters in sets
        for name, measure in counters.counters.items()
    }


def read_node(name: str, slices: Sequence[Slice]) -> RealNode:
    published = [(spec, entry, _device(spec, entry)) for spec in slices for entry in spec.devices]
    groups = groups_of([device for _, _, device in published])
    specs = [DeviceSpec.model_validate(group.describe("node")) for group in groups]
    entries = entries_of("node", specs, None)
    owners = {id(d): e for group, e in zip(groups, entries, strict=True) for d in group.devices}
    slots = []
    for spec, entry, device in published:
        policies = {key: measure.request_policy.default for key, measure in entry.capacity.items()}
        defaults = {key: _value(amount) for key, amount in policies.items() if amount is not None}
        variant = dialect_of(spec.driver).variant_of(device)
        specimen = Specimen(device, owners.get(id(device)), variant, real=True, defaults=defaults)
        card = f"{spec.driver}/{entry.name}"
        slots.append(Slot(specimen, card, card, _counters(spec, entry.consumes_counters)))
    counters = {k: n for spec in slices for k, n in _counters(spec, spec.shared_counters).items()}
    return RealNode(name, Node([slot.specimen for slot in slots], slots, counters), groups, entries)
