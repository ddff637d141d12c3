"""The scheduler's search: give every request its devices from one empty node, with backtracking."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from function.dra.node import Node, Slot
from function.dra.objects import Request

SEARCH_STEPS = 50_000


class Match(NamedTuple):
    """An attribute on which the devices of every option with this Match must agree."""

    attribute: str
    scope: Hashable = None


Values = Mapping[Match, tuple[type, object]]


@dataclass(frozen=True, slots=True)
class Option:
    """One way to satisfy a request."""

    slots: Sequence[Slot]
    count: int
    capacity: Mapping[str, Fraction] = field(default_factory=dict)
    matching: tuple[Match, ...] = ()
    request: Request | None = None
    """How it is written in a claim. A Synthetic device is not."""


class TooHardError(Exception):
    """The search would take longer than a call may."""


class Search:
    def __init__(self, node: Node, demands: Sequence[Sequence[Option]]) -> None:
        self.steps = 0
        self._node, self._demands = node, demands
        self._used: dict[Hashable, Fraction | int] = defaultdict(int)
        self._agreed: dict[Match, list[tuple[type, object]]] = defaultdict(list)

    def run(self, index: int = 0) -> list[Option] | None:
        """The option chosen for each demand from `index` on, or None if they cannot all be met."""
        if index == len(self._demands):
            return []
        for option in self._demands[index]:
            if (rest := self._place(index, option, option.count, 0)) is not None:
                return [option, *rest]
        return None

    def _place(self, index: int, option: Option, left: int, start: int) -> list[Option] | None:
        if left == 0:
            return self.run(index + 1)
        tried: set[Hashable] = set()
        for position in range(start, len(option.slots) - left + 1):
            self.steps += 1
            if self.steps > SEARCH_STEPS:
                raise TooHardError
            slot = option.slots[position]
            if not self._used[slot.card]:
                if slot.twin in tried:
                    continue
                tried.add(slot.twin)
            takes, values = self._takes(slot, option), _values(slot, option)
            if takes is None or values is None or not self._agrees(values):
                continue
            self._apply(takes, values, 1)
            rest = self._place(index, option, left - 1, position + 1)
            self._apply(takes, values, -1)
            if rest is not None:
                return rest
        return None

    def _takes(self, slot: Slot, option: Option) -> dict[Hashable, Fraction | int] | None:
        """What allocating the slot would use up, or None if not enough is left."""
        device, in_use = slot.specimen.device, self._used[slot]
        wanted: list[tuple[Hashable, Fraction | int, Fraction | int]] = []
        if device.allow_multiple_allocations:
            asked = {**slot.specimen.defaults, **option.capacity}
            for key, total in device.capacity.items():
                wanted.append(((slot, key), asked.get(key, total.value), total.value))
        elif in_use:
            return None
        if not in_use:  # Shares of one device draw on its card's counters once.
            wanted += [(k, n, self._node.counters.get(k, 0)) for k, n in slot.counters.items()]
        if any(self._used[key] + amount > total for key, amount, total in wanted):
            return None
        return {key: amount for key, amount, _ in wanted} | {slot: 1, slot.card: 1}

    def _agrees(self, values: Values) -> bool:
        return all(self._agreed[key][:1] in ([], [value]) for key, value in values.items())

    def _apply(self, takes: Mapping[Hashable, Fraction | int], values: Values, sign: int) -> None:
        for key, amount in takes.items():
            self._used[key] += sign * amount
        for name, value in values.items():
            if sign > 0:
                self._agreed[name].append(value)
            else:
                self._agreed[name].pop()


def _values(slot: Slot, option: Option) -> Values | None:
    """The slot's value for each attribute to match. None if it lacks one, which rules it out."""
    specimen = slot.specimen
    values: dict[Match, tuple[type, object]] = {}
    for match in option.matching:
        key = specimen.key(match.attribute)
        if (value := specimen.device.attributes.get(key)) is not None:
            values[match] = (type(value), value)
        elif not specimen.is_unknown(key):
            return None
    return values
