"""What is true of a cloud whatever the pool, as data. The shared test suite proves each of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from function.api.inference_class import Machine
from function.core.objects import Kind
from function.core.snapshot import POLICIES
from function.pools.model import Pool

CREATED_AT = "metadata.creationTimestamp"
CLOUD_ID = "status.atProvider.id"


class Feature(StrEnum):
    """What an entry may ask for. A cloud that lacks one refuses it, or warns."""

    ZONES = "zones"
    SPOT = "spot capacity"
    RESERVATIONS = "reservations"
    CAPACITY_BLOCKS = "Capacity Blocks"
    TAGS = "billing tags"
    EFA = "EFA"
    INFINIBAND = "InfiniBand"
    EMPTY_POOLS = "pools with no nodes"
    AUTOSCALER = "an autoscaler"


class Bounds(Enum):
    """What an autoscaled pool's bounds do, which decides when it must be sent a size."""

    ENFORCED = auto()
    """The cloud brings the pool inside them."""
    LIMITS = auto()
    """The autoscaler stays inside them, but does not grow a pool to a raised minimum."""
    SENT_WITH_SIZE = auto()
    """They cannot be changed without sending a size too."""
    ABSENT = auto()
    """The cloud has none."""


@dataclass(frozen=True, kw_only=True)
class Facts:
    source: str
    pool_kind: Kind
    machine_model: type[Machine]
    features: frozenset[Feature]
    cluster_field: str = "clusterId"
    """The field of its InferenceCluster block that names the cluster."""
    most_nodes: int = 1000
    driver_root: str | None = "/"
    """Where the image keeps the GPU's kernel driver. None if it has no such driver."""
    wakes_from_zero: Callable[[Pool], bool] = lambda pool: False
    """Whether a pending DRA claim makes the autoscaler add a first node."""

    # Editing a pool.
    bounds: Bounds
    rebuilds_nodes_for: tuple[str, ...] = ()
    """Fields of Pool that change in place on other clouds, and need new nodes here."""
    relabels_nodes: bool = False
    """Whether an edited label is known to reach the nodes that are running."""
    late_initializes: bool = False
    """Whether the provider may copy what the cloud filled in to the spec. Most would copy the
    live size, and then hold the pool at that size.
    """
    chooses_id: bool = False
    """The cloud, and not the function, gives a pool the id that the provider finds it by."""

    # Counting its nodes.
    node_label: str
    """The cloud's own label that says which pool a node is of."""
    node_label_is_id: bool = False
    """Its value is the pool's id, and not its name."""
    counts_ready_nodes: bool = False
    keeps_trying: bool = False
    """After a stock-out the cloud goes on filling the pool by itself."""
    deadline_minutes: int = 20

    watched: tuple[str, ...]
    """The fields of a live pool that the cloud's module reads."""
    supports: Mapping[Kind, tuple[str, ...]] = field(default_factory=dict)
    """Every other kind that it composes, with the fields that it reads of each."""

    def all_watched(self) -> dict[Kind, tuple[str, ...]]:
        return {self.pool_kind: (CREATED_AT, CLOUD_ID, POLICIES, *self.watched), **self.supports}
