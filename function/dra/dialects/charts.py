"""What a dialect is told, and what it answers, about installing its driver."""

from dataclasses import dataclass

from function.core.objects import Json
from function.hardware.catalogue import MachineType


@dataclass(frozen=True, slots=True)
class Install:
    affinity: Json
    """Confines a DaemonSet to the pools that have the driver's devices."""
    node_selector: Json
    """The same by a label that those pools' nodes share, if they share one."""
    tolerations: list[Json]
    gates: frozenset[str]
    driver_root: str | None
    """Where the node image keeps the GPU's kernel driver. None if it has none."""
    class_names: frozenset[str]
    machines: tuple[MachineType, ...]


@dataclass(frozen=True, slots=True)
class Chart:
    """Its name is also the release's, which must never change: that installs a second copy."""

    name: str
    repository: str
    version: str
    namespace: str
    values: Json
