"""Azure Kubernetes Service."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from function.api.cluster_source import AksCluster
from function.api.inference_class import AksMachine
from function.api.inference_cluster import Taint
from function.clouds import labels_taints, rules
from function.clouds.cloud import Cloud, CloudInput, Rendering, Report
from function.clouds.facts import Bounds, Facts, Feature
from function.core.keys import Key
from function.core.objects import Json, Kind, omit_empty
from function.core.problems import At, Problem, Reason, quoted
from function.core.snapshot import Observed
from function.pools.model import NEW_NODES, Generation, Pool, Settings

NODE_POOL = Kind("containerservice.azure.m.upbound.io/v1beta1", "KubernetesClusterNodePool")
LIVE_SIZE = "status.atProvider.nodeCount"
CLUSTER_ID = ("status.atProvider.kubernetesClusterId", "spec.forProvider.kubernetesClusterId")
SPOT_KEY = "kubernetes.azure.com/scalesetpriority"
_RDMA_SIZE = re.compile(r"Standard_[A-Z]+[-0-9]+[a-z]*r")

Input = CloudInput[AksCluster, AksMachine]


class AksSettings(Settings):
    subnet_id: Annotated[str | None, NEW_NODES] = None


class Aks(Cloud[AksCluster, AksMachine, AksSettings]):
    settings_model = AksSettings
    facts = Facts(
        source="AKS",
        pool_kind=NODE_POOL,
        machine_model=AksMachine,
        features=frozenset(Feature) - {Feature.EFA, Feature.CAPACITY_BLOCKS},
        bounds=Bounds.LIMITS,
        relabels_nodes=True,
        node_label="kubernetes.azure.com/agentpool",
        watched=(LIVE_SIZE, *CLUSTER_ID),
    )

    def settings(self, given: Input) -> AksSettings:
        return AksSettings(subnet_id=given.cluster.subnet_id)

    def check(self, pool: Pool, given: Input, at: At) -> Iterator[Problem]:
        yield from rules.labels_avoid(pool, ("kubernetes.azure.com",), at)
        for zone in pool.zones:
            if not re.fullmatch("[1-9]", zone):
                message = f"{quoted(zone)} is not an AKS zone"
                yield (at / "zones").error(Reason.ZONE_MISMATCH, message, 'use "1", "2" or "3"')
        if given.fabric.type == "InfiniBand":
            yield from _check_infiniband(pool, given, at / "fabric")

    def cloud_name(self, generation: Generation) -> str:
        """Twelve characters with no hyphen: the suffix alone tells pools apart."""
        stem = generation.pool.original_name.replace("-", "")
        return (stem if stem[0].isalpha() else f"p{stem}")[:6] + generation.suffix

    def own_labels(self, pool: Pool) -> dict[str, str]:
        return {SPOT_KEY: "spot"} if pool.spot else {}

    def own_taints(self, pool: Pool) -> list[Taint]:
        return [labels_taints.taint(pool.vendor)] + [
            labels_taints.no_schedule(SPOT_KEY, "spot")
        ] * pool.spot

    def report(self, observed: Observed) -> Report:
        return Report(observed.count(LIVE_SIZE), cluster={"clusterId": observed.text(*CLUSTER_ID)})

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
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
            **omit_empty(
                zones=pool.zones,
                vnetSubnetId=self.settings_of(pool).subnet_id,
                capacityReservationGroupId=pool.reservation.get("id"),
                tags=pool.tags,
            ),
        }
        if pool.enforced_size is not None:
            fields["nodeCount"] = pool.enforced_size
        if not pool.autoscaled:
            return Rendering(fields)
        fields["minCount"], fields["maxCount"] = pool.bounds
        return Rendering(fields, {"nodeCount": pool.starting_nodes})


def _azure_defaults(pool: Pool) -> Json:
    """Azure fills these in, and the provider takes their absence from the spec for a change."""
    fields: Json = {"upgradeSettings": {"maxSurge": "10%"}}
    if pool.spot:
        fields = {"priority": "Spot", "evictionPolicy": "Delete", "spotMaxPrice": -1}
    if pool.vendor == labels_taints.NVIDIA:
        fields["gpuDriver"] = "Install"
    elif pool.vendor:
        fields |= {"gpuDriver": "None", "osSku": "Ubuntu"}
    return fields


def _check_infiniband(pool: Pool, given: Input, at: At) -> Iterator[Problem]:
    if given.fabric.infiniband:
        message = "AKS chooses the fabric itself"
        yield (at / "infiniband").error(Reason.UNSUPPORTED, message, "remove infiniband")
    if not _RDMA_SIZE.match(pool.machine):
        message = f"{quoted(pool.machine)} has no InfiniBand"
        yield at.error(Reason.UNSUPPORTED, message, "use a size with an r, like Standard_ND96isr")
    message = "AKS has no pool setting for InfiniBand: the subscription and the nodes must have it"
    fix = "register the feature AKSInfinibandSupport, and install NVIDIA's network-operator"
    yield at.notice(Reason.PREREQUISITE, message, fix)
