"""What the API server assumes about the sizes of values when it prices a selector."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from function.selectors.tree import Node

UNBOUNDED = 2**64 - 1


def scaled(amount: int, factor: float) -> int:
    """Kubernetes multiplies in floating point, so 30 * 0.1 need not be 3."""
    return min(math.ceil(amount * factor), UNBOUNDED)


class Size(NamedTuple):
    """The fewest and the most characters, elements or entries."""

    least: int
    most: int

    def plus(self, other: "Size") -> "Size":
        return bounded(self.least + other.least, self.most + other.most)

    def times(self, other: "Size") -> "Size":
        return bounded(self.least * other.least, self.most * other.most)

    def union(self, other: "Size") -> "Size":
        return Size(min(self.least, other.least), max(self.most, other.most))


def bounded(least: int, most: int) -> Size:
    return Size(min(least, UNBOUNDED), min(most, UNBOUNDED))


ONE = Size(1, 1)
UNKNOWN = Size(0, UNBOUNDED)


class Entries(NamedTuple):
    """The sizes of a collection's keys and values."""

    is_list: bool
    keys: Size
    values: Size


def merged(first: Entries | None, second: Entries | None) -> Entries | None:
    if not first or not second:
        return None
    return Entries(first.is_list, first.keys.union(second.keys), first.values.union(second.values))


# The declared maximum for each way into `device`. `*` is any value of a map, `@keys` any key.
_DECLARED = {
    "": 0,
    "driver": 63,
    "allowMultipleAllocations": 1,
    "attributes": 32,
    "attributes @keys": 63,
    "attributes *": 32,
    "attributes * @keys": 32,
    "attributes * *": 64,
    "capacity": 32,
    "capacity @keys": 63,
    "capacity *": 32,
    "capacity * @keys": 32,
    "capacity * *": 0,
}


class Path(NamedTuple):
    """How a value is reached from a variable.

    This is a Go slice: two paths that extend one prefix share spare room, and the later overwrites
    the earlier. So in `attributes.all(k, v, ...)` Kubernetes gives `k` the size of a value.
    """

    steps: list[str]
    length: int

    def then(self, step: str) -> "Path":
        steps = self.steps
        if self.length == len(steps):
            steps = steps + [""] * max(1, self.length)
        steps[self.length] = step
        return Path(steps, self.length + 1)

    def declared_size(self) -> Size | None:
        steps = self.steps[: self.length]
        if steps[:1] != ["device"]:
            return None
        # Attributes have a size when selected by name. Capacities do not, which is why
        # `.memory != quantity("1Gi")` is too costly.
        if steps[1:3] == ["attributes", "*"] and len(steps) > 3 and steps[3] != "@keys":
            steps[3] = "*"
        most = _DECLARED.get(" ".join(steps[1:]))
        return None if most is None else Size(0, most)


NO_PATH = Path([], 0)


@dataclass(slots=True)
class Estimate:
    """The worst-case cost of a node, and what is known of its value."""

    node: Node
    cost: int
    known_size: Size | None = None
    entries: Entries | None = None
    path: Path = NO_PATH

    @property
    def size(self) -> Size:
        return self.known_size or UNKNOWN
