"""The seam between the core and a cloud."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, ClassVar, Generic, TypeVar, final

from function.api.cluster_source import CloudCluster
from function.api.inference_class import Machine
from function.api.inference_cluster import Fabric, NodePool, Taint
from function.clouds import labels_taints
from function.clouds.facts import Facts
from function.core import names
from function.core.keys import Key, SupportKey
from function.core.objects import Json, Kind
from function.core.problems import At, Problem
from function.core.result import Resource
from function.core.snapshot import Observed
from function.pools.model import Generation, Pool, Settings, Target

ClusterT = TypeVar("ClusterT", bound=CloudCluster)
MachineT = TypeVar("MachineT", bound=Machine)
SettingsT = TypeVar("SettingsT", bound=Settings)


@dataclass(frozen=True, slots=True)
class CloudInput(Generic[ClusterT, MachineT]):
    """What the user wrote that only the cloud can interpret."""

    cluster: ClusterT
    machine: MachineT
    entry: NodePool
    reservation: Json

    @property
    def fabric(self) -> Fabric:
        return self.entry.fabric or Fabric()


@dataclass(frozen=True, slots=True)
class Rendering:
    for_provider: Json | None
    """None while the pool must wait for one of its supports."""
    init_provider: Json = field(default_factory=dict)
    supports: Sequence[Resource] = ()
    needs: tuple[SupportKey, ...] = ()
    """Those of the supports that the pool itself uses."""


class State(Enum):
    """What the cloud itself says of a pool, on the few that say anything."""

    UNREMARKABLE = auto()
    CREATING = auto()
    DEGRADED = auto()
    FAILED = auto()
    """For good: it will get no nodes, and takes no updates."""


@dataclass(frozen=True, slots=True)
class Report:
    """A pool as its provider last read it, which can be ten minutes ago. None is not reported."""

    size: int | None
    """How many nodes it has or, on most clouds, is merely meant to have."""
    target: int | None = None
    """How many it is meant to have, where that is reported apart from `size`."""
    rounding: int = 0
    """How far `size` may have been rounded down."""
    active_nodes: int | None = None
    """How many machines are running, whether or not they have joined the cluster."""
    ready_nodes: int | None = None
    bounds: tuple[int, int] | None = None
    zone_count: int | None = None
    state: State = State.UNREMARKABLE
    fault: str = ""
    """The state in the cloud's own words, if it is a bad one."""
    cluster: Mapping[str, str] = field(default_factory=dict)
    """The cluster that the pool is on, by the fields of the InferenceCluster's block."""


class Cloud(ABC, Generic[ClusterT, MachineT, SettingsT]):
    facts: ClassVar[Facts]
    settings_model: type[SettingsT]

    def settings(self, given: CloudInput[ClusterT, MachineT]) -> SettingsT:
        """The cloud's own fields of the pool, which go into its record."""
        return self.settings_model()

    def check(self, pool: Pool, given: CloudInput[ClusterT, MachineT], at: At) -> Iterable[Problem]:
        """What the CRD would admit and the cloud then refuse, or do differently."""
        return ()

    @abstractmethod
    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        """The pool's fields and its supports. It must work when only the record is left."""

    @abstractmethod
    def report(self, observed: Observed) -> Report:
        """What a live pool's managed resource says of its nodes."""

    def support_kinds(self, cluster: ClusterT, entries: Sequence[NodePool]) -> list[Kind]:
        """Those of `facts.supports` that this spec needs. The others may not be installed."""
        return []

    def kubeconfig_writer(self, target: Target, cluster: ClusterT) -> Resource | None:
        """What writes the cluster's kubeconfig Secret, where a cloud has such a resource."""
        return None

    def cloud_name(self, generation: Generation) -> str:
        stem = names.slug(generation.pool.original_name, 22)
        stem = stem if stem[0].isalpha() else f"p{stem}"
        return f"{stem}-g{generation.number}-{generation.suffix}"

    def own_labels(self, pool: Pool) -> dict[str, str]:
        """Labels that this cloud's nodes need, beside those that all of ours have."""
        return {}

    def own_taints(self, pool: Pool) -> list[Taint]:
        """Every taint that nodes get without the user asking, whoever adds it."""
        return [labels_taints.taint(pool.vendor)]

    @final
    def settings_of(self, pool: Pool) -> SettingsT:
        return self.settings_model.model_validate(pool.settings, extra="ignore")

    @final
    def node_labels(self, pool: Pool) -> dict[str, str]:
        name = pool.name if self.facts.relabels_nodes else pool.original_name
        return pool.labels | labels_taints.labels(pool, name) | self.own_labels(pool)

    @final
    def node_taints(self, pool: Pool) -> list[Taint]:
        return labels_taints.merged(self.own_taints(pool), pool.taints)


AnyCloud = Cloud[Any, Any, Any]
