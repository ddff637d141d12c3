"""A pool in no cloud's words. Its JSON is the record that each composed pool carries."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, ValidationError

from function import names
from function.api.base import Model
from function.api.cluster_source import Credentials
from function.api.devices import DeviceSpec
from function.api.inference_class import Accelerator, Architecture
from function.api.inference_cluster import Taint
from function.plan import Json, Kind, Observed


class Pool(Model):
    """Stored in users' clusters: add fields with defaults, and never change what one means."""

    model_config = ConfigDict(validate_by_name=True)

    version: Literal[1]
    cloud: str
    cluster: dict[str, str]
    name: str
    class_name: str
    devices: list[DeviceSpec] = Field(min_length=1)
    accelerator: Accelerator | None = None
    reservation_name: str | None = None

    # Changing any of these takes new nodes.
    machine: str
    architecture: Architecture
    vendor: str = ""
    disk_size_gb: int | None = None
    zones: list[str] = []
    spot: bool = False
    reservation: dict[str, Any] = {}
    settings: dict[str, Any] = {}

    # These change in place.
    credentials: Credentials
    node_count: int
    min_nodes: int
    max_nodes: int
    autoscaled: bool = False
    labels: dict[str, str] = {}
    taints: list[Taint] = []
    tags: dict[str, str] = {}

    # These are decided once for each generation.
    fabric_devices: int = 0
    inherited_nodes: int | None = None

    @property
    def recipe(self) -> Json:
        """Whatever makes a cloud refuse an edit, or rebuild the nodes to apply it."""
        return {
            **self.cluster,
            "machine": self.machine,
            "architecture": self.architecture,
            "gpuVendor": self.vendor,
            "diskSizeGb": self.disk_size_gb,
            "zones": self.zones,
            "capacityType": "Spot" if self.spot else "OnDemand",
            "reservation": self.reservation,
            **self.settings,
        }

    @property
    def starting_nodes(self) -> int:
        inherited = self.inherited_nodes
        return self.clamp(self.node_count if inherited is None else inherited)

    def clamp(self, nodes: int) -> int:
        return min(max(nodes, self.min_nodes), self.max_nodes)

    def with_edits_of(self, wanted: Self) -> Self:
        """These nodes, with as much of `wanted` as can be applied in place."""
        scaling = ("node_count", "min_nodes", "max_nodes", "autoscaled")
        in_place = (*scaling, "credentials", "labels", "taints", "tags")
        return self.model_copy(update={name: getattr(wanted, name) for name in in_place})

    def record(self) -> str:
        return names.canonical_json(self.model_dump(by_alias=True, exclude_defaults=True))

    @classmethod
    def recorded_on(cls, observed: Observed) -> Self | None:
        try:
            return cls.model_validate_json(observed.annotations.get(names.RECORD, ""))
        except ValidationError:
            return None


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
    taking_over: bool = False
    """An older generation is still waiting for this one's nodes."""

    @property
    def key(self) -> str:
        return names.pool_key(self.pool.name, self.number)

    @property
    def object_name(self) -> str:
        return names.object_name(self.target.name, self.pool.name, self.number)

    @property
    def suffix(self) -> str:
        """Keeps us from adopting, and later deleting, a stranger's pool of the same name."""
        return names.short_digest(self.target.name, self.pool.name, self.number)
