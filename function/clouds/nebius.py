"""Nebius Managed Kubernetes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from function.api.cluster_source import NebiusCluster
from function.api.inference_class import NebiusMachine
from function.api.inference_cluster import NodePool
from function.clouds import labels_taints, rules
from function.clouds.cloud import Cloud, CloudInput, Rendering, Report
from function.clouds.facts import Bounds, Facts, Feature
from function.core import names
from function.core.keys import Key, SupportKey
from function.core.objects import Json, Kind, omit_empty
from function.core.problems import At, Problem, Reason
from function.core.result import Resource
from function.core.snapshot import Observed
from function.pools.model import NEW_NODES, Generation, Pool, Settings

NODE_GROUP = Kind("mk8s.nebius.m.upbound.io/v1beta1", "NodeGroup")
GPU_CLUSTER = Kind("compute.nebius.m.upbound.io/v1beta1", "GpuCluster")
LIVE_SIZE = "status.atProvider.status.nodeCount"
READY_NODES = "status.atProvider.status.readyNodeCount"
TARGET_SIZE = "status.atProvider.status.targetNodeCount"
CLUSTER_ID = ("status.atProvider.parentId", "spec.forProvider.parentId")

Input = CloudInput[NebiusCluster, NebiusMachine]


class NebiusSettings(Settings):
    drivers_preset: Annotated[str | None, NEW_NODES] = None
    fabric: Annotated[str | None, NEW_NODES] = None


class Nebius(Cloud[NebiusCluster, NebiusMachine, NebiusSettings]):
    settings_model = NebiusSettings
    facts = Facts(
        source="Nebius",
        pool_kind=NODE_GROUP,
        machine_model=NebiusMachine,
        features=frozenset(Feature) - {Feature.ZONES, Feature.EFA, Feature.CAPACITY_BLOCKS},
        most_nodes=100,
        wakes_from_zero=lambda pool: True,
        bounds=Bounds.ENFORCED,
        chooses_id=True,
        node_label="nebius.com/node-group-id",
        node_label_is_id=True,
        counts_ready_nodes=True,
        keeps_trying=True,
        watched=(LIVE_SIZE, READY_NODES, TARGET_SIZE, *CLUSTER_ID),
        supports={GPU_CLUSTER: ()},
    )

    def settings(self, given: Input) -> NebiusSettings:
        machine, infiniband = given.machine, given.fabric.infiniband
        return NebiusSettings(
            drivers_preset=machine.drivers_preset if machine.accelerator else None,
            fabric=infiniband.fabric if infiniband else None,
        )

    def check(self, pool: Pool, given: Input, at: At) -> Iterator[Problem]:
        yield from rules.taints_have_values(pool, at)
        yield from rules.labels_avoid(pool, ("kubernetes.io", "k8s.io"), at)
        if given.fabric.type == "InfiniBand" and not given.fabric.infiniband:
            message, fix = "Nebius needs to be told which fabric", "add infiniband: {fabric: ...}"
            yield (at / "fabric" / "infiniband").error(Reason.MISSING_FIELD, message, fix)
        if pool.autoscaled and pool.node_count > pool.min_nodes:
            message = "an autoscaled Nebius group starts at its minimum"
            yield (at / "nodeCount").warning(Reason.NO_EFFECT, message, "raise minNodeCount")
        if pool.labels or pool.taints:
            message = "Nebius gives edited labels and taints only to nodes made afterwards"
            yield at.notice(Reason.NO_EFFECT, message, "apply edits to running nodes by hand")

    def support_kinds(self, cluster: NebiusCluster, entries: Sequence[NodePool]) -> list[Kind]:
        return [GPU_CLUSTER] * any(entry.fabric and entry.fabric.infiniband for entry in entries)

    def report(self, observed: Observed) -> Report:
        size, target, ready = map(observed.count, (LIVE_SIZE, TARGET_SIZE, READY_NODES))
        cluster = {"clusterId": observed.text(*CLUSTER_ID)}
        if size is None and target is None:
            return Report(None, cluster=cluster)
        # The API is protobuf, in which a count of zero may be left out.
        return Report(size or 0, target, ready_nodes=ready or 0, cluster=cluster)

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        pool, template = generation.pool, self._template(generation.pool)
        fields = {
            **generation.target.reference("parentId", pool.cluster.get("clusterId")),
            "name": self.cloud_name(generation),
            **_scaling(pool),
            "template": template,
            **omit_empty(labels=pool.tags),
        }
        if not (fabric := self.settings_of(pool).fabric):
            return Rendering(fields)
        key, body = _gpu_cluster(generation, fabric)
        template["gpuCluster"] = {"idRef": {"name": body["metadata"]["name"]}}
        return Rendering(fields, supports=[Resource(key, body)], needs=(key,))

    def _template(self, pool: Pool) -> Json:
        template: Json = {
            "resources": NebiusMachine.fields_for(pool.machine),
            "bootDisk": {"type": "NETWORK_SSD", "sizeGibibytes": pool.disk_size_gb},
            "metadata": {"labels": self.node_labels(pool)},
            "taints": labels_taints.upper_case(self.node_taints(pool)),
        }
        if pool.vendor == labels_taints.NVIDIA:
            template["gpuSettings"] = {"driversPreset": self.settings_of(pool).drivers_preset}
        if pool.spot:
            template["preemptible"] = {}
        if pool.reservation:
            ids = [pool.reservation["id"]]
            template["reservationPolicy"] = {"policy": "STRICT", "reservationIds": ids}
        return template


def _scaling(pool: Pool) -> Json:
    if not pool.autoscaled:
        return {"fixedNodeCount": pool.node_count}
    least, most = pool.bounds
    return {"autoscaling": {"minNodeCount": least, "maxNodeCount": most}}


def _gpu_cluster(generation: Generation, fabric: str) -> tuple[SupportKey, Json]:
    """One for each fabric: only nodes of the same GPU cluster can reach each other on it."""
    name = names.object_name(generation.target.name, fabric)
    fields = {"name": name, "infinibandFabric": fabric}
    body = generation.target.managed(GPU_CLUSTER, name, generation.pool.credentials, fields)
    return SupportKey("gpu-cluster", name), body
