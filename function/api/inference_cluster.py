"""InferenceCluster: pools of classes on one cluster, and the claims that use them."""

from typing import Annotated, Literal

from pydantic import Field

from function.api.base import (
    DNS_LABEL,
    AsSet,
    ByKeyAndEffect,
    ByKeyAndEffectSchema,
    ByName,
    ByNameSchema,
    DeletionPolicy,
    Duration,
    Model,
    Name,
    Rule,
    ShortName,
    about,
)
from function.api.cluster_source import CloudCluster, Cluster
from function.api.devices import ClaimSpec, Namespaces
from function.api.reservation import EksReservationId
from function.core import limits
from function.core.objects import Json

_NO_EFFECT = "For Modelplane's serving stack. No effect."


class Taint(Model):
    key: str = about("The taint's key.", min_length=1, max_length=317)
    value: str = about("Its value.", "", max_length=63)
    effect: Literal["NoSchedule", "PreferNoSchedule", "NoExecute"] = about("Its effect.")


class InfiniBand(Model):
    fabric: ShortName = about("The fabric that your capacity is on, such as fabric-2.")


class Fabric(Model):
    type: Literal["None", "EFA", "InfiniBand"] = about("The node-to-node network.", "None")
    infiniband: InfiniBand | None = about("Required for InfiniBand on Nebius.", None)

    rules = (
        Rule(
            "!has(self.infiniband) || self.type == 'InfiniBand'",
            lambda fabric: not fabric.infiniband or fabric.type == "InfiniBand",
            "infiniband",
            "infiniband goes only with type InfiniBand",
            "set type: InfiniBand, or remove infiniband",
        ),
    )


class ReservationRef(Model):
    name: Name = about("A CapacityReservation.")


class CapacityBlock(Model):
    capacity_reservation_id: EksReservationId = about("Such as cr-0123456789abcdef0.")

    def as_reservation(self, cluster: CloudCluster) -> Json:
        """The same as a CapacityReservation gives, so that moving to one replaces nothing."""
        region = cluster.identity["region"]
        return {"region": region, "type": "CapacityBlock", "id": self.capacity_reservation_id}


class Replacement(Model):
    policy: Literal["Manual", "CreateFirst", "DeleteFirst"] = about(
        "What an edit that needs new nodes does.", "Manual"
    )
    approve: ShortName | None = about("The token from status that allows one such edit.", None)
    deadline: Duration | None = about(
        "How long a successor may lack its nodes before status says so and offers a token that "
        "deletes first. Nothing is deleted when it passes. The default is 20m, and 40m on GKE.",
        None,
    )


class NodePool(Model):
    name: str = about("Nodes carry it as modelplane.ai/pool.", max_length=40, pattern=DNS_LABEL)
    previous_name: str | None = about(
        "The name that the pool had before. With it, a rename keeps the cloud pool and its nodes.",
        None,
        max_length=40,
        pattern=DNS_LABEL,
    )
    class_name: Name = about("The InferenceClass of its nodes.")
    node_count: int = about("Its size in all zones or, if autoscaled, its first size.", 1, ge=0)
    min_node_count: int | None = about("The default is nodeCount.", None, ge=0)
    max_node_count: int | None = about("Setting it makes the pool autoscaled.", None, ge=1)
    zones: Annotated[list[str], AsSet] | None = about("The zones that nodes may be in.", None)
    capacity_type: Literal["OnDemand", "Spot"] = about("How nodes are bought.", "OnDemand")
    reservation_ref: ReservationRef | None = about("Use only this reserved capacity.", None)
    capacity_block: CapacityBlock | None = about("The older way to name a Capacity Block.", None)
    fabric: Fabric | None = about("A fast network between nodes.", None)
    labels: dict[str, Annotated[str, Field(max_length=63)]] | None = about(
        "Node labels.", None, max_length=64
    )
    taints: Annotated[list[Taint], ByKeyAndEffect, ByKeyAndEffectSchema] | None = about(
        "Node taints. The pod fields that we publish tolerate them.", None, max_length=32
    )
    tags: dict[str, Annotated[str, Field(max_length=256)]] | None = about(
        "Cloud billing tags.", None, max_length=40
    )
    replacement: Replacement = about("How the pool is replaced.", Replacement())
    deletion_policy: DeletionPolicy | None = about(
        "This pool's deletion policy, in place of spec.deletionPolicy.", None
    )

    rules = (
        Rule(
            "!(has(self.reservationRef) && has(self.capacityBlock))",
            lambda pool: not (pool.reservation_ref and pool.capacity_block),
            "capacityBlock",
            "a pool has either reservationRef or capacityBlock",
            "remove capacityBlock",
        ),
    )

    @property
    def reservation_name(self) -> str | None:
        return self.reservation_ref.name if self.reservation_ref else None


class Dra(Model):
    namespaces: Namespaces = about(
        "Where claim templates go. They must exist.", ["default"], max_length=limits.NAMESPACES
    )
    feature_gates: Annotated[list[ShortName], AsSet] = about(
        "Kubernetes gates that were turned on by hand in this cluster.", [], max_length=32
    )
    install_drivers: bool = about("Install the DRA drivers, with provider-helm.", False)
    driver_root: str | None = about(
        "Where nodes keep the GPU's kernel driver, if not where the cloud puts it.",
        None,
        max_length=253,
        pattern=r"^/[-A-Za-z0-9_./]*$",
    )
    request_by_name: bool = about(
        "Let containers ask for modelplane.ai/<DeviceClass> in their limits.", False
    )


class PlacementMetadata(Model):
    labels: dict[str, Annotated[str, Field(max_length=63)]] | None = about(
        "No effect.", None, max_length=16
    )

    rules = (
        Rule(
            "!has(self.labels) || self.labels.all(key, !key.startsWith('modelplane.ai/'))",
            lambda m: not any(key.startswith("modelplane.ai/") for key in m.labels or ()),
            "labels",
            "the prefix modelplane.ai/ is reserved",
            "use a prefix of your own",
        ),
    )


class Placement(Model):
    metadata: PlacementMetadata | None = about("No effect.", None)


class FleetTaint(Model):
    key: str = about("No effect.", min_length=1)
    value: str | None = about("No effect.", None)
    effect: Literal["NoSchedule", "NoExecute"] = about("No effect.")


class ClusterSpec(Model):
    cluster: Cluster = about("The cluster, which exists already and is never changed.")
    node_pools: Annotated[list[NodePool], ByName, ByNameSchema] | None = about(
        "The pools. The deletion policy says what happens to one whose entry is removed.",
        None,
        min_length=1,
        max_length=limits.POOLS,
    )
    deletion_policy: DeletionPolicy | None = about(
        "What happens to a pool when its entry is removed or this resource is deleted. Protect "
        "keeps it and refuses the deletion, Orphan leaves it running at the cloud, and Delete "
        "deletes it. If omitted, it is deleted unless the edit looks like a mistake.",
        None,
    )
    delete_pools: Annotated[list[Name], AsSet] | None = about(
        "The names of retained pools, whose entries have been removed, that may now be deleted.",
        None,
        max_length=2 * limits.POOLS,
    )
    dra: Dra = about("What is published in the cluster.", Dra())
    claims: Annotated[list[ClaimSpec], ByName, ByNameSchema] | None = about(
        "Claims to prove against the pools, and publish.", None, max_length=limits.CLAIMS
    )
    stack: Literal["Standard", "Dynamo"] | None = about(_NO_EFFECT, None)
    placement: Placement | None = about(_NO_EFFECT, None)
    taints: Annotated[list[FleetTaint], ByKeyAndEffect, ByKeyAndEffectSchema] | None = about(
        f"{_NO_EFFECT} Node taints belong to a pool.", None
    )
