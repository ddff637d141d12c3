"""What differs between DRA drivers. This base class is the dialect of a driver we don't know."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from function.api.devices import AttributeValue, DeviceRequest, DeviceSpec, Share
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.dra.dialects.charts import Chart, Install
from function.hardware.catalogue import Gpu, MachineType
from function.hardware.identify import Card, identify
from function.selectors.device import Attribute, Device
from function.selectors.quantity import Quantity
from function.selectors.semver import Version

CONSUMABLE_CAPACITY = "DRAConsumableCapacity"
PARTITIONABLE_DEVICES = "DRAPartitionableDevices"
PCI_KEYS = frozenset({"resource.kubernetes.io/pcieRoot", "resource.kubernetes.io/pciBusID"})


@dataclass(frozen=True, slots=True, order=True)
class Variant:
    """One way of using a card. With nothing set: the whole of it, exclusively."""

    partition: str = ""
    sharing: str = ""
    passthrough: bool = False

    def __str__(self) -> str:
        what = f"partition {self.partition}" if self.partition else "whole device"
        if self.sharing:
            return f"{self.sharing} share of a {what}"
        return "passthrough" if self.passthrough else what


WHOLE = Variant()


class Presence(Enum):
    ABSENT = 0
    PRESENT = 1


Tests = Mapping[str, Attribute | Presence]
Counters = Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Published:
    """The keys that a driver gives one variant of device."""

    attributes: Mapping[str, type]
    """Those that are the same on every card of a model, with their types."""
    capacities: frozenset[str] = frozenset()
    incidental: frozenset[str] = frozenset()
    """Those that differ from card to card, or that only some releases have."""

    def __contains__(self, key: str) -> bool:
        return key in self.attributes or key in self.capacities or key in self.incidental


@dataclass(frozen=True, slots=True)
class Gates:
    kubernetes: frozenset[str] = frozenset()
    driver: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Terms:
    """What a request says beyond which device it wants."""

    capacity: Mapping[str, str] = field(default_factory=dict)
    config: Json | None = None


@dataclass(frozen=True)
class Entry:
    """One entry of a class's devices, in its driver's spelling."""

    spec: DeviceSpec
    dialect: "Dialect"
    machine: MachineType | None
    at: At
    selectors: dict[Variant, str] = field(default_factory=dict, compare=False)
    """Those generated so far. Each is needed several times."""

    @cached_property
    def attributes(self) -> dict[str, Attribute]:
        declared = self.spec.attributes or {}
        return {self.dialect.spell(key): _attribute(value) for key, value in declared.items()}

    @cached_property
    def capacity(self) -> dict[str, Quantity]:
        declared = self.spec.capacity or {}
        return {self.dialect.spell(key): Quantity.parse(v.value) for key, v in declared.items()}

    @cached_property
    def card(self) -> Card:
        keys = self.dialect.card_keys
        memory = self.capacity.get(keys.get("memory", ""))
        facts = {fact: str(self.attributes[k]) for fact, k in keys.items() if k in self.attributes}
        facts.pop("memory", None)
        return Card(
            **{"vendor": self.dialect.vendor} | facts, memory=memory.value if memory else None
        )

    @cached_property
    def gpus(self) -> tuple[Gpu, ...]:
        return identify(self.card, self.machine) if self.dialect.card_keys else ()

    @cached_property
    def variants(self) -> list[Variant]:
        """Every allowed pair of partition and sharing, and passthrough."""
        if not self.spec.claimed:
            return [WHOLE]
        profiles = {self.dialect.profile(text) or "" for text in self.spec.partitions or ()}
        pairs = [
            Variant(partition, sharing)
            for partition in sorted({"", *profiles})
            for sharing in ("", *(self.spec.sharing or ()))
            if not partition or sharing in ("", "MPS")
        ]
        return pairs + [Variant(passthrough=True)] * bool(self.spec.passthrough)


def _attribute(value: AttributeValue) -> Attribute:
    if value.version is not None:
        return Version.parse(value.version)
    return next(given for given in (value.text, value.flag, value.number) if given is not None)


class Dialect:
    vendor = ""
    card_keys: Mapping[str, str] = {}
    """For a GPU driver: the key under which it publishes each fact of a `Card`."""
    installed_classes: Mapping[str, Tests] | None = None
    """The DeviceClasses that installing the driver makes, with what they test besides it."""
    qualifies_keys = False
    profile_example = ""
    strategies: tuple[str, ...] = ()
    splits_shares = False
    """Whether separate claims can share one device. If not, pods must share one claim."""
    has_passthrough = False
    units_label = "modelplane.ai/capacity-units"
    webhook_domain = ""
    """Set if the driver's own webhook serves requests by name."""
    exclusive_gates: tuple[frozenset[str], ...] = ()
    unsure_of_capacity = False
    """Whether an exclusive device may publish no capacity at all."""
    divisible = ""
    """The capacity that is asked for in place of a count, if the driver has one."""

    def __init__(self, driver: str) -> None:
        self.driver = driver

    # Spelling. The scheduler compares capacity keys letter for letter.

    def spell(self, key: str) -> str:
        if self.published(WHOLE) is None:
            return key
        name = key.removeprefix(f"{self.driver}/")
        return f"{self.driver}/{name}" if self.qualifies_keys and "/" not in name else name

    def profile(self, text: str) -> str | None:
        """A partition's name as the driver publishes it, from any accepted spelling."""
        return None

    def profile_slug(self, profile: str) -> str:
        return profile.replace("_", "-")

    # Devices.

    def published(self, variant: Variant) -> Published | None:
        """None if we don't know, and must take the class's word."""
        return None

    def publishes(self, key: str, variant: Variant) -> bool:
        published = self.published(variant)
        return published is not None and key in published

    def tests(self, variant: Variant) -> Tests:
        """What tells this variant from the driver's others."""
        return {}

    def implied(self, entry: Entry) -> Tests:
        """What the entry says of its devices other than by declaring attributes."""
        return {}

    def attributes_of(self, gpus: Sequence[Gpu]) -> dict[str, Attribute]:
        """What the driver publishes for a card that is one of these models."""
        known: dict[str, Attribute] = {}
        # A driver for several vendors has its own words for their cards.
        for fact, key in self.card_keys.items() if self.vendor else ():
            values = {getattr(gpu, fact, "") for gpu in gpus}
            if len(values) == 1 and (value := values.pop()):
                known[key] = Version.parse(value) if fact == "compute_capability" else value
        return known

    def cores_of(self, machine: MachineType) -> Json | None:
        """A class's entry for a machine's CPUs, if this is the driver for them."""
        return None

    def variant_of(self, device: Device) -> Variant | None:
        """What a real device is. None for one that no class of ours would offer."""
        return WHOLE

    def identifying_capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        published = self.published(variant)
        if variant.partition:
            return {}
        if published is None:
            return entry.capacity
        return {key: size for key, size in entry.capacity.items() if key in published.capacities}

    def capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        """As much as we know of what one device of this variant has."""
        return entry.capacity if variant == WHOLE else self.identifying_capacity(entry, variant)

    def placements(self, entry: Entry, variant: Variant) -> tuple[Counters, list[Counters]]:
        """A card's counters, and what each device of this variant takes from them."""
        return {"card": 1}, [{"card": 1}]

    def fabric(self, entry: Entry) -> str | None:
        """The fabric that a pool must ask for, or its nodes will not have these devices."""
        return None

    def check(self, entry: Entry) -> Iterable[Problem]:
        return ()

    # Requests.

    def own_class(self, entry: Entry, variant: Variant) -> str | None:
        """The DeviceClass that a claim goes through. None for the one that we generate."""
        return None if variant.sharing or variant.passthrough else entry.spec.device_class_name

    def amounts(self, entry: Entry) -> list[int]:
        """What to publish templates for, of the divisible capacity."""
        return []

    def terms(self, entry: Entry, variant: Variant, share: Share | None) -> Terms:
        return Terms()

    def check_request(self, entry: Entry, request: DeviceRequest, at: At) -> Iterable[Problem]:
        return ()

    def gates(self, entry: Entry, variant: Variant) -> Gates:
        return Gates()

    def check_config(self, parameters: Json, at: At) -> Iterable[Problem]:
        """Somebody else's opaque config, which the scheduler ignores and the node does not."""
        return ()

    def node_labels(self, variant: Variant) -> Mapping[str, str]:
        """What a pod must select its node by, because no attribute says it."""
        return {}

    # Installing.

    def charts(self, install: Install) -> list[Chart]:
        """The driver's own chart first. Empty if it is not ours to install."""
        return []

    def prerequisites(self, install: Install) -> Iterator[str]:
        """What is needed that no chart of ours provides."""
        yield from ()

    def opaque(self, api_version: str, kind: str, **fields: Json) -> Json:
        parameters = {"apiVersion": api_version, "kind": kind, **fields}
        return {"driver": self.driver, "parameters": parameters}


def unsupported(at: At, message: str, fix: str) -> Problem:
    return at.error(Reason.UNSUPPORTED, message, fix)


def doubling(most: int) -> list[int]:
    """1, 2, 4 and so on, and `most` itself."""
    return sorted({2**power for power in range(most.bit_length())} | {most} - {0})
