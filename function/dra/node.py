"""One node as the scheduler would see it, whether from a class or from real ResourceSlices."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from function.dra.dialects.dialect import WHOLE, Entry, Presence, Variant
from function.dra.expressions import identifying_attributes
from function.selectors.device import Attribute, Device

Counter = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Specimen:
    """What identical devices publish."""

    device: Device
    entry: Entry | None
    variant: Variant | None
    real: bool = False
    defaults: Mapping[str, Fraction] = field(default_factory=dict)
    """What a share takes of a capacity that it does not ask for. Otherwise, all of it."""

    def key(self, qualified: str) -> str:
        """A `domain/name` key as this device spells it."""
        bare = qualified.removeprefix(f"{self.device.driver}/")
        known = self.device.attributes.keys() | self.device.capacity.keys()
        if bare in known or qualified in known:
            return bare if bare in known else qualified
        return self.entry.dialect.spell(qualified) if self.entry else qualified

    def is_unknown(self, key: str) -> bool:
        """The driver publishes this key, and the class does not say with what value."""
        if self.real or key in self.device.attributes or key in self.device.capacity:
            return False
        return self._is_published(key)

    def is_imaginary(self, key: str) -> bool:
        """The class declares this key, and the driver does not publish it."""
        if self.real or not (self.entry and self.entry.spec.claimed):
            return False
        declared = key in self.device.attributes or key in self.device.capacity
        known = self.entry.dialect.published(WHOLE) is not None
        return declared and known and not self._is_published(key)

    def _is_published(self, key: str) -> bool:
        entry = self.entry
        return bool(
            entry and entry.spec.claimed and entry.dialect.publishes(key, self.variant or WHOLE)
        )


@dataclass(frozen=True, eq=False)
class Slot:
    """One device that can be allocated."""

    specimen: Specimen
    card: str
    twin: Hashable
    """Equal for the same slot of identical cards, so that a search tries only one of them."""
    counters: Mapping[Counter, Fraction | int]


@dataclass(frozen=True, slots=True)
class Node:
    specimens: list[Specimen]
    slots: list[Slot]
    counters: Mapping[Counter, Fraction | int]


def node_of(entries: tuple[Entry, ...]) -> Node:
    specimens: list[Specimen] = []
    slots: list[Slot] = []
    counters: dict[Counter, int] = {}
    for entry in entries:
        kinds = list(specimens_of(entry))
        specimens += kinds
        layouts = [
            (kind, *entry.dialect.placements(entry, kind.variant or WHOLE)) for kind in kinds
        ]
        for card in (f"{entry.spec.name}-{index}" for index in range(entry.spec.count)):
            for kind, totals, placements in layouts:
                counters |= {(card, name): total for name, total in totals.items()}
                slots += [
                    Slot(kind, card, (id(kind), place), {(card, k): n for k, n in takes.items()})
                    for place, takes in enumerate(placements)
                ]
    return Node(specimens, slots, counters)


def specimens_of(entry: Entry) -> Iterator[Specimen]:
    dialect = entry.dialect
    if not entry.spec.claimed:
        yield Specimen(Device(entry.spec.driver, entry.attributes, entry.capacity), entry, WHOLE)
        return
    for variant in entry.variants:
        capacity = dialect.capacity(entry, variant)
        split = bool(variant.sharing) and dialect.splits_shares
        shareable = split or dialect.divisible in capacity
        device = Device(entry.spec.driver, _attributes(entry, variant), capacity, shareable)
        defaults = dict.fromkeys(capacity, Fraction(0)) if split else {}
        yield Specimen(device, entry, variant, defaults=defaults)


def _attributes(entry: Entry, variant: Variant) -> dict[str, Attribute]:
    dialect = entry.dialect
    declared = entry.attributes if variant == WHOLE else identifying_attributes(entry, variant)
    known = {} if variant.passthrough else dialect.attributes_of(entry.gpus)
    merged = {**known, **dialect.implied(entry), **declared, **dialect.tests(variant)}
    return {key: value for key, value in merged.items() if not isinstance(value, Presence)}
