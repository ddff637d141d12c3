"""The seam between the core and a cloud, with what most clouds do by default."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

from function import names
from function.api.cluster_source import CloudCluster
from function.api.inference_class import Machine
from function.api.inference_cluster import Fabric, NodePool, Taint
from function.clouds import marks
from function.clouds.pool import Generation, Pool, Target
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem, Reason

# Late initialization would copy the live size into the spec, and the provider would then hold
# the pool at that size.
NO_LATE_INITIALIZATION = ["Observe", "Create", "Update", "Delete"]


class Feature(StrEnum):
    ZONES = "zones"
    SPOT = "spot capacity"
    RESERVATIONS = "reservations"
    TAGS = "billing tags"
    EFA = "EFA"
    INFINIBAND = "InfiniBand"
    EMPTY_POOLS = "pools with no nodes"
    AUTOSCALER = "an autoscaler"


@dataclass(frozen=True, slots=True)
class Order:
    """What the user wrote that only the cloud can interpret."""

    cluster: Any
    """The cloud's own block of the InferenceCluster."""
    machine: Any
    """The cloud's own block of the InferenceClass."""
    entry: NodePool
    reservation: Json

    @property
    def fabric(self) -> Fabric:
        return self.entry.fabric or Fabric()


class Cloud(Protocol):
    source: str
    pool_kind: Kind
    machine_model: type[Machine]
    features: frozenset[Feature]
    watched: Mapping[Kind, tuple[str, ...]]
    """The fields of live objects that `render` and `nodes` read."""
    cluster_field: str = "clusterId"
    most_nodes: int = 1000
    driver_root: str | None = "/"
    """Where the image keeps the GPU's kernel driver. None if it has no such driver."""

    def settings(self, order: Order) -> Json:
        """The cloud's own replace-only inputs, kept in the record and compared on each edit."""
        return {}

    def check(self, pool: Pool, order: Order, at: At) -> Iterable[Problem]:
        """What the CRD would admit and the cloud then refuse, or do differently."""
        return ()

    @abstractmethod
    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        """The pool and what it needs. Reads nothing that is not in the record."""

    @abstractmethod
    def nodes(self, observed: Observed) -> int | None:
        """The pool's live size, in total, if the provider has reported it."""

    def ready_nodes(self, observed: Observed) -> int | None:
        return self.nodes(observed)

    def capacity_block(
        self, cluster: CloudCluster, reservation_id: str, at: At
    ) -> tuple[Json, list[Problem]]:
        """The reservation that a pool's `capacityBlock` stands for."""
        message, fix = f"{self.source} has no Capacity Blocks", "use reservationRef, or remove it"
        return {}, [(at / "capacityBlock").error(Reason.UNSUPPORTED, message, fix)]

    def support_kinds(self, cluster: CloudCluster, pools: list[NodePool]) -> list[Kind]:
        """Other kinds that may be composed for this spec."""
        return []

    def kubeconfig_writer(self, target: Target, cluster: CloudCluster) -> Resource | None:
        """What writes the cluster's kubeconfig Secret, where a cloud has such a resource."""
        return None

    def machine_block(self, name: str) -> Json:
        """How a class names this machine."""
        return {self.machine_model.model_fields["machine"].alias or "": name}

    def cloud_name(self, generation: Generation) -> str:
        stem = names.slug(generation.pool.name, 22)
        stem = stem if stem[0].isalpha() else f"p{stem}"
        return f"{stem}-g{generation.number}-{generation.suffix}"

    def wakes_from_zero(self, pool: Pool) -> bool:
        """Whether a pending DRA claim makes the autoscaler add a first node."""
        return False

    def own_labels(self, pool: Pool) -> dict[str, str]:
        return marks.labels(pool)

    def own_taints(self, pool: Pool) -> list[Taint]:
        """Every taint that nodes get without the user asking, whoever adds it."""
        return [marks.taint(pool.vendor)]

    def node_labels(self, pool: Pool) -> dict[str, str]:
        return pool.labels | self.own_labels(pool)

    def node_taints(self, pool: Pool) -> list[Taint]:
        return marks.merged(self.own_taints(pool), pool.taints)

    def pool_resource(
        self, generation: Generation, fields: Json, needs: Iterable[str] = (), **spec: Any
    ) -> Resource:
        """The managed resource around `fields`, with its record."""
        pool, target = generation.pool, generation.target
        body = target.managed(self.pool_kind, generation.object_name, pool.credentials, fields)
        body["spec"] |= spec
        body["metadata"]["annotations"] = {names.RECORD: pool.record()}
        body["metadata"]["labels"] = {
            names.POOL_LABEL: pool.name,
            names.GENERATION_LABEL: str(generation.number),
        }
        return Resource(generation.key, body, tuple(needs))


def with_external_name(resource: Resource, name: str) -> Resource:
    resource.body["metadata"].setdefault("annotations", {})[names.EXTERNAL_NAME] = name
    return resource


def given(**fields: Any) -> Json:
    """The fields that have a value. An empty one would still be a change to some providers."""
    return {name: value for name, value in fields.items() if value}
