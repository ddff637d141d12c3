"""Write a class's devices, from what real ones publish or from the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from function.core import names
from function.core.objects import Json
from function.dra.dialects import DIALECTS, dialect_of
from function.dra.dialects.dialect import WHOLE, Dialect, Presence
from function.dra.expressions import is_minimum
from function.hardware.catalogue import MachineType, catalogue
from function.hardware.checks import memory_mib
from function.selectors.device import Attribute, Device
from function.selectors.semver import Version

_MOST_ENTRIES, _MOST_OF_ONE, _MOST_KEYS = 16, 64, 32
# Drivers publish 93% to 100% of a card's nominal memory. A class must not promise more.
_LEAST_OF_NOMINAL = 93


@dataclass(frozen=True, slots=True)
class Group:
    """The devices of one node that one entry of a class would describe."""

    dialect: Dialect
    devices: Sequence[Device]
    name: str = ""

    def describe(self, class_name: str) -> Json:
        dialect = self.dialect
        variants = [dialect.variant_of(device) or WHOLE for device in self.devices]
        whole = [d for d, variant in zip(self.devices, variants, strict=True) if variant == WHOLE]
        partitions = sorted({v.partition for v in variants if dialect.profile(v.partition)})
        own_class = class_name if self.name == "gpu" else f"{class_name}-{self.name}"
        entry = {
            "name": self.name,
            "driver": dialect.driver,
            "deviceClassName": self._installed_class() or own_class,
            "count": min(len(whole), _MOST_OF_ONE) or 1,
            "attributes": _typed(self._shared_attributes()),
            "capacity": _least_capacity(dialect, whole),
            "partitions": partitions[:_MOST_ENTRIES],
            "partitioning": partitions and not whole and "Static",
            "sharing": sorted({variant.sharing for variant in variants} - {""}),
        }
        return {field: value for field, value in entry.items() if value}

    def _shared_attributes(self) -> dict[str, Attribute]:
        first, *rest = (_model(self.dialect, device) for device in self.devices)
        shared = {k: v for k, v in first.items() if all(other.get(k) == v for other in rest)}
        return dict(sorted(shared.items())[:_MOST_KEYS])

    def _installed_class(self) -> str | None:
        has = {**self._shared_attributes(), **self.dialect.tests(WHOLE)}
        installed = (self.dialect.installed_classes or {}).items()
        return next((name for name, tests in installed if tests.items() <= has.items()), None)


def groups_of(devices: Sequence[Device]) -> list[Group]:
    alike: dict[tuple[str, str], list[Device]] = defaultdict(list)
    for device in devices:
        if (dialect := dialect_of(device.driver)).variant_of(device) is not None:
            # Of an unknown driver's attributes, we cannot tell the model's from the card's own.
            known = dialect.published(WHOLE) is not None
            telling = _model(dialect, device) if known else device.capacity
            alike[device.driver, str(sorted((k, str(v)) for k, v in telling.items()))].append(
                device
            )
    groups, taken = [], Counter[str]()
    for key in sorted(alike)[:_MOST_ENTRIES]:
        group = Group(dialect_of(key[0]), alike[key])
        words = [word for word in key[0].split(".") if word != "dra"] or ["device"]
        stem = "gpu" if group.dialect.card_keys else names.slug(words[0], 20) or "device"
        taken[stem] += 1
        groups.append(replace(group, name=stem if taken[stem] == 1 else f"{stem}{taken[stem]}"))
    return groups


def _model(dialect: Dialect, device: Device) -> dict[str, Attribute]:
    """The attributes that say which model it is, and that will still hold after an upgrade."""
    published, kind = dialect.published(WHOLE), dialect.tests(WHOLE)
    return {
        key: value
        for key, value in ((dialect.spell(k), v) for k, v in device.attributes.items())
        if key not in kind and not is_minimum(key, value)
        if published is None or key in published.attributes
    }


def _least_capacity(dialect: Dialect, devices: Sequence[Device]) -> Json:
    published = dialect.published(WHOLE)
    keys = sorted(devices[0].capacity) if devices else []
    return {
        key: {"value": str(min(device.capacity[key] for device in devices))}
        for key in keys[:_MOST_KEYS]
        if all(key in device.capacity for device in devices)
        if published is None or dialect.spell(key) in published.capacities
    }


def _typed(attributes: Mapping[str, Attribute | Presence]) -> Json:
    kinds = {str: "string", bool: "bool", int: "int", Version: "version"}
    return {
        key: {kinds[type(value)]: str(value) if isinstance(value, Version) else value}
        for key, value in attributes.items()
    }


def device_of_machine(machine: MachineType) -> Json | None:
    """Its GPUs or, if it has none, its cores."""
    if not machine.count:
        return next(filter(None, (d.cores_of(machine) for d in DIALECTS.values())), None)
    if not (dialect := next((d for d in DIALECTS.values() if d.vendor == machine.vendor), None)):
        return None
    gpus = catalogue().gpus_of(machine)
    sizes = memory_mib(gpus, machine)
    percent = 100 if gpus or machine.seen_mib else _LEAST_OF_NOMINAL
    entry = {
        "name": "gpu",
        "driver": dialect.driver,
        "deviceClassName": next(iter(dialect.installed_classes or ())),
        "count": machine.count,
        "attributes": _typed(dialect.attributes_of([gpu for gpu in gpus if gpu.confirmed])),
        "capacity": sizes and {"memory": {"value": f"{min(sizes) * percent // 100}Mi"}},
    }
    return {field: value for field, value in entry.items() if value}
