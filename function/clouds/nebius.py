"""Nebius Managed Kubernetes."""

from collections.abc import Iterator, Mapping

from function import names
from function.api.cluster_source import CloudCluster
from function.api.inference_class import NebiusMachine
from function.api.inference_cluster import NodePool
from function.clouds import marks, rules
from function.clouds.cloud import NO_LATE_INITIALIZATION, Cloud, Feature, Order, given
from function.clouds.pool import Generation, Pool
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem, Reason

NODE_GROUP = Kind("mk8s.nebius.m.upbound.io/v1beta1", "NodeGroup")
GPU_CLUSTER = Kind("compute.nebius.m.upbound.io/v1beta1", "GpuCluster")
LIVE_SIZE = "status.atProvider.status.nodeCount"
READY_NODES = "status.atProvider.status.readyNodeCount"


class Nebius(Cloud):
    source = "Nebius"
    pool_kind = NODE_GROUP
    machine_model = NebiusMachine
    most_nodes = 100
    features = frozenset(Feature) - {Feature.ZONES, Feature.EFA}
    watched = {NODE_GROUP: (LIVE_SIZE, READY_NODES)}

    def settings(self, order: Order) -> Json:
        infiniband = order.fabric.infiniband
        return given(
            driversPreset=order.machine.accelerator and order.machine.drivers_preset,
            fabric=infiniband and infiniband.fabric,
        )

    def check(self, pool: Pool, order: Order, at: At) -> Iterator[Problem]:
        yield from rules.taints_have_values(pool, at)
        yield from rules.labels_avoid(pool, ("kubernetes.io", "k8s.io"), at)
        if order.fabric.type == "InfiniBand" and not order.fabric.infiniband:
            message, fix = "Nebius needs to be told which fabric", "add infiniband: {fabric: ...}"
            yield (at / "fabric" / "infiniband").error(Reason.MISSING_FIELD, message, fix)
        if pool.autoscaled and pool.node_count > pool.min_nodes:
            message = "an autoscaled Nebius group starts at its minimum"
            yield (at / "nodeCount").warning(Reason.NO_EFFECT, message, "raise minNodeCount")
        if pool.labels or pool.taints:
            message = "Nebius gives edited labels and taints only to nodes made afterwards"
            yield at.notice(Reason.NO_EFFECT, message, "apply edits to running nodes by hand")

    def machine_block(self, name: str) -> Json:
        platform, _, preset = name.partition("/")
        return {"platform": platform, "preset": preset}

    def support_kinds(self, cluster: CloudCluster, pools: list[NodePool]) -> list[Kind]:
        return [GPU_CLUSTER] * any(pool.fabric and pool.fabric.infiniband for pool in pools)

    def wakes_from_zero(self, pool: Pool) -> bool:
        return True

    def nodes(self, observed: Observed) -> int | None:
        return observed.count(LIVE_SIZE)

    def ready_nodes(self, observed: Observed) -> int | None:
        return observed.count(READY_NODES)

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool, template = generation.pool, self._template(generation.pool)
        fabrics = [_gpu_cluster(generation)] if "fabric" in pool.settings else []
        for fabric in fabrics:
            template["gpuCluster"] = {"idRef": {"name": fabric.body["metadata"]["name"]}}
        fields = {
            **generation.target.reference("parentId", pool.cluster.get("clusterId")),
            "name": self.cloud_name(generation),
            **_scaling(generation),
            "template": template,
            **given(labels=pool.tags),
        }
        needs = [fabric.key for fabric in fabrics]
        policies = NO_LATE_INITIALIZATION
        return [
            self.pool_resource(generation, fields, needs, managementPolicies=policies),
            *fabrics,
        ]

    def _template(self, pool: Pool) -> Json:
        template: Json = {
            "resources": self.machine_block(pool.machine),
            "bootDisk": {"type": "NETWORK_SSD", "sizeGibibytes": pool.disk_size_gb},
            "metadata": {"labels": self.node_labels(pool)},
            "taints": marks.upper_case(self.node_taints(pool)),
        }
        if pool.vendor == marks.NVIDIA:
            template["gpuSettings"] = {"driversPreset": pool.settings["driversPreset"]}
        if pool.spot:
            template["preemptible"] = {}
        if pool.reservation:
            ids = [pool.reservation["id"]]
            template["reservationPolicy"] = {"policy": "STRICT", "reservationIds": ids}
        return template


def _scaling(generation: Generation) -> Json:
    pool = generation.pool
    if not pool.autoscaled:
        return {"fixedNodeCount": pool.node_count}
    # There is no starting size, so a successor's minimum is raised until it has taken over.
    least = pool.starting_nodes if generation.taking_over else pool.min_nodes
    return {"autoscaling": {"minNodeCount": least, "maxNodeCount": pool.max_nodes}}


def _gpu_cluster(generation: Generation) -> Resource:
    """One for each fabric: only nodes of the same GPU cluster can reach each other on it."""
    target, fabric = generation.target, generation.pool.settings["fabric"]
    name = names.object_name(target.name, fabric)
    fields = {"name": name, "infinibandFabric": fabric}
    body = target.managed(GPU_CLUSTER, name, generation.pool.credentials, fields)
    return Resource(names.support_key("gpu-cluster", name), body)
