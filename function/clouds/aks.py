"""Azure Kubernetes Service."""

import re
from collections.abc import Iterator, Mapping

from function.api.inference_class import AksMachine
from function.api.inference_cluster import Taint
from function.clouds import marks, rules
from function.clouds.cloud import (
    NO_LATE_INITIALIZATION,
    Cloud,
    Feature,
    Order,
    given,
    with_external_name,
)
from function.clouds.pool import Generation, Pool
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem, Reason, quoted

NODE_POOL = Kind("containerservice.azure.m.upbound.io/v1beta1", "KubernetesClusterNodePool")
LIVE_SIZE = "status.atProvider.nodeCount"
SPOT_KEY = "kubernetes.azure.com/scalesetpriority"
_RDMA_SIZE = re.compile(r"Standard_[A-Z]+[-0-9]+[a-z]*r")


class Aks(Cloud):
    source = "AKS"
    pool_kind = NODE_POOL
    machine_model = AksMachine
    features = frozenset(Feature) - {Feature.EFA}
    watched = {NODE_POOL: (LIVE_SIZE,)}

    def settings(self, order: Order) -> Json:
        return given(subnetId=order.cluster.subnet_id)

    def check(self, pool: Pool, order: Order, at: At) -> Iterator[Problem]:
        yield from rules.labels_avoid(pool, ("kubernetes.azure.com",), at)
        for zone in pool.zones:
            if not re.fullmatch("[1-9]", zone):
                message = f"{quoted(zone)} is not an AKS zone"
                yield (at / "zones").error(Reason.ZONE_MISMATCH, message, 'use "1", "2" or "3"')
        if order.fabric.type == "InfiniBand":
            yield from _check_infiniband(pool, order, at / "fabric")

    def cloud_name(self, generation: Generation) -> str:
        """Twelve characters with no hyphen: the suffix alone tells pools apart."""
        stem = generation.pool.name.replace("-", "")
        return (stem if stem[0].isalpha() else f"p{stem}")[:6] + generation.suffix

    def own_labels(self, pool: Pool) -> dict[str, str]:
        return marks.labels(pool) | ({SPOT_KEY: "spot"} if pool.spot else {})

    def own_taints(self, pool: Pool) -> list[Taint]:
        return [marks.taint(pool.vendor)] + [marks.no_schedule(SPOT_KEY, "spot")] * pool.spot

    def nodes(self, observed: Observed) -> int | None:
        return observed.count(LIVE_SIZE)

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool = generation.pool
        fields = {
            **generation.target.reference("kubernetesClusterId", pool.cluster.get("clusterId")),
            "mode": "User",
            "vmSize": pool.machine,
            "osDiskSizeGb": pool.disk_size_gb,
            "nodeLabels": self.node_labels(pool),
            "nodeTaints": [f"{t.key}={t.value}:{t.effect}" for t in self.node_taints(pool)],
            "autoScalingEnabled": pool.autoscaled,
            **_azure_defaults(pool),
            **given(
                zones=pool.zones,
                vnetSubnetId=pool.settings.get("subnetId"),
                capacityReservationGroupId=pool.reservation.get("id"),
                tags=pool.tags,
            ),
        }
        spec: Json = {"managementPolicies": NO_LATE_INITIALIZATION}
        if pool.autoscaled:
            fields |= {"minCount": pool.min_nodes, "maxCount": pool.max_nodes}
            spec["initProvider"] = {"nodeCount": pool.starting_nodes}
        else:
            fields["nodeCount"] = pool.node_count
        resource = self.pool_resource(generation, fields, **spec)
        return [with_external_name(resource, self.cloud_name(generation))]


def _azure_defaults(pool: Pool) -> Json:
    """Azure fills these in, and the provider takes their absence from the spec for a change."""
    fields: Json = {"upgradeSettings": {"maxSurge": "10%"}}
    if pool.spot:
        fields = {"priority": "Spot", "evictionPolicy": "Delete", "spotMaxPrice": -1}
    if pool.vendor == marks.NVIDIA:
        fields["gpuDriver"] = "Install"
    elif pool.vendor:
        fields |= {"gpuDriver": "None", "osSku": "Ubuntu"}
    return fields


def _check_infiniband(pool: Pool, order: Order, at: At) -> Iterator[Problem]:
    if order.fabric.infiniband:
        message = "AKS chooses the fabric itself"
        yield (at / "infiniband").error(Reason.UNSUPPORTED, message, "remove infiniband")
    if not _RDMA_SIZE.match(pool.machine):
        message = f"{quoted(pool.machine)} has no InfiniBand"
        yield at.error(Reason.UNSUPPORTED, message, "use a size with an r, like Standard_ND96isr")
    message = "AKS has no pool setting for InfiniBand: the subscription and the nodes must have it"
    fix = "register the feature AKSInfinibandSupport, and install NVIDIA's network-operator"
    yield at.notice(Reason.PREREQUISITE, message, fix)
