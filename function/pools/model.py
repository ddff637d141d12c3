"""One generation of a pool, with what an edit of each of its fields does to the nodes."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field

from function.api.base import DeletionPolicy, Model
from function.api.cluster_source import Credentials
from function.api.devices import DeviceSpec
from function.api.inference_class import Accelerator, Architecture
from function.api.inference_cluster import Taint
from function.core import names
from function.core.keys import PoolKey
from function.core.objects import Json, Kind


class Change(StrEnum):
    IDENTITY = "identity"
    """It says which cluster this is. Filling it in later changes nothing."""
    IN_PLACE = "in place"
    """The nodes stay."""
    NEW_NODES = "new nodes"
    """The provider refuses it, or the cloud rebuilds nodes to apply it."""


class Reach(Enum):
    """Whether an in-place edit reaches a generation that is waiting to be replaced."""

    ALWAYS = auto()
    ON_ITS_OWN = auto()
    """A count that is edited together with the machine is meant for the new machine."""
    NEVER = auto()
    """It describes the machine, and so the successor."""


@dataclass(frozen=True, slots=True)
class Declared:
    """The annotation on each field that users can edit. `changes` reads it."""

    change: Change
    shown_as: str = ""
    """Its name in status and in the manual, if that is not its name in the record."""
    reach: Reach = Reach.ALWAYS


IDENTITY, IN_PLACE, NEW_NODES = map(Declared, Change)
_COUNT = Declared(Change.IN_PLACE, reach=Reach.ON_ITS_OWN)
_DESCRIPTION = Declared(Change.IN_PLACE, reach=Reach.NEVER)
OURS = object()
"""The annotation on each field that the function keeps for itself."""


class Recorded(Model):
    """Stored in users' clusters. Add a field with a default that gives what was rendered before
    it existed, and never change what one means: see `record`.
    """

    model_config = ConfigDict(validate_by_name=True)

    def but(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class Settings(Recorded):
    """A cloud's own fields of a pool. Every one of them needs new nodes."""


class PendingEdit(Recorded):
    """The entry as last seen while it needed new nodes, to tell a later edit of counts alone."""

    counts: str
    everything_else: str


class Removal(Recorded):
    """What was noticed when the pool's entry left `nodePools`. Later reconciles cannot see it."""

    never_listed: bool = False
    field_vanished: bool = False
    waits_for: list[str] = []
    """The ids of pools that were added meanwhile."""


class Pool(Recorded):
    cloud: Annotated[str, IDENTITY]
    cluster: Annotated[dict[str, str], IDENTITY]

    machine: Annotated[str, NEW_NODES]
    architecture: Annotated[Architecture, NEW_NODES]
    vendor: Annotated[str, Declared(Change.NEW_NODES, "gpuVendor")] = ""
    disk_size_gb: Annotated[int | None, NEW_NODES] = None
    zones: Annotated[list[str], NEW_NODES] = []
    spot: Annotated[bool, Declared(Change.NEW_NODES, "capacityType")] = False
    reservation: Annotated[dict[str, Any], NEW_NODES] = {}
    settings: Annotated[dict[str, Any], NEW_NODES] = {}
    """The JSON of the cloud's own Settings."""

    class_name: Annotated[str, _DESCRIPTION]
    devices: Annotated[list[DeviceSpec], _DESCRIPTION] = Field(min_length=1)
    accelerator: Annotated[Accelerator | None, _DESCRIPTION] = None
    reservation_name: Annotated[str | None, _DESCRIPTION] = None

    node_count: Annotated[int, _COUNT]
    min_nodes: Annotated[int, _COUNT]
    max_nodes: Annotated[int, _COUNT]
    autoscaled: Annotated[bool, _COUNT] = False

    name: Annotated[str, IN_PLACE]
    previous_name: Annotated[str | None, IN_PLACE] = None
    credentials: Annotated[Credentials, IN_PLACE]
    labels: Annotated[dict[str, str], IN_PLACE] = {}
    taints: Annotated[list[Taint], IN_PLACE] = []
    tags: Annotated[dict[str, str], IN_PLACE] = {}
    deletion_policy: Annotated[DeletionPolicy | None, IN_PLACE] = None
    has_own_policy: Annotated[bool, IN_PLACE] = False
    """The entry set the deletion policy, so the cluster's does not apply."""

    # Decided when the generation is made.
    id: Annotated[str, OURS]
    """What its keys and object names are made from. A rename does not change it."""
    original_name: Annotated[str, OURS]
    """The pool's name at that time."""
    fabric_devices: Annotated[int, OURS] = 0
    respects_disruption_budgets: Annotated[bool, OURS] = True
    learns_zone_count: Annotated[bool, OURS] = True

    # Learnt afterwards.
    zone_count: Annotated[int | None, OURS] = None
    """How many zones the cloud spread it over, if its entry lists none."""
    role: Annotated[Literal["Incoming", "Outgoing"] | None, OURS] = None
    """Its part in a hand-over, if that depends on how many nodes it has."""
    inherited_nodes: Annotated[int | None, OURS] = None
    """The size of the generation that it takes over from."""
    unproven: Annotated[bool, OURS] = False
    """There is reason to doubt that it has its nodes, and they have not been counted since."""
    awaits_fresh_size: Annotated[bool, OURS] = False
    """A decision depends on its size, so the provider has been made to read the cloud again."""
    resize_to: Annotated[int | None, OURS] = None
    """A size to give an autoscaled pool, once."""
    pending_edit: Annotated[PendingEdit | None, OURS] = None
    removal: Annotated[Removal | None, OURS] = None
    newer_than_confirmation: Annotated[bool, OURS] = False
    """`deletePools` had its name before it did, and so means an earlier pool."""

    @property
    def starting_nodes(self) -> int:
        inherited = self.inherited_nodes
        return self.clamp(self.node_count if inherited is None else inherited)

    @property
    def bounds(self) -> tuple[int, int]:
        """The bounds that the cloud is given. An incoming generation's nodes are idle, so its
        minimum is raised to keep the autoscaler from removing them.
        """
        return self.starting_nodes if self.role == "Incoming" else self.min_nodes, self.max_nodes

    @property
    def enforced_size(self) -> int | None:
        """The size that the provider holds it at. None leaves that to the autoscaler."""
        return self.resize_to if self.autoscaled else self.node_count

    def clamp(self, nodes: int) -> int:
        return min(max(nodes, self.min_nodes), self.max_nodes)


@dataclass(frozen=True, slots=True)
class Target:
    """An InferenceCluster, as the managed resources made for it need to know it."""

    name: str
    namespace: str

    def managed(self, kind: Kind, name: str, credentials: Credentials, fields: Json) -> Json:
        config = {"kind": credentials.type, "name": credentials.name}
        spec = {"forProvider": fields, "providerConfigRef": config}
        return kind.named(name, self.namespace, spec=spec)

    def reference(self, field: str, literal: str | None) -> Json:
        """The cluster by name or, if it has none here, by label."""
        if literal:
            return {field: literal}
        return {f"{field}Selector": {"matchLabels": {names.CLUSTER_LABEL: self.name}}}


@dataclass(frozen=True, slots=True)
class Generation:
    target: Target
    number: int
    pool: Pool

    @property
    def key(self) -> PoolKey:
        return PoolKey(self.pool.id, self.number)

    @property
    def object_name(self) -> str:
        return names.object_name(self.target.name, self.pool.id, self.number)

    @property
    def suffix(self) -> str:
        """Keeps us from adopting, and later deleting, a stranger's pool of the same name."""
        return names.short_digest(self.target.name, self.pool.id, self.number)
