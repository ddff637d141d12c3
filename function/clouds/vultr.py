"""Vultr Kubernetes Engine."""

from collections.abc import Mapping

from function.api.inference_class import VultrMachine
from function.clouds import marks
from function.clouds.cloud import NO_LATE_INITIALIZATION, Cloud, Feature
from function.clouds.pool import Generation, Pool
from function.plan import Json, Kind, Observed, Resource

NODE_POOL = Kind("vke.vultr.m.upbound.io/v1beta1", "KubernetesNodePool")
LIVE_SIZE = "status.atProvider.nodeQuantity"
LIVE_STATE = "status.atProvider.status"


class Vultr(Cloud):
    source = "Vultr"
    pool_kind = NODE_POOL
    machine_model = VultrMachine
    features = frozenset({Feature.AUTOSCALER})
    watched = {NODE_POOL: (LIVE_SIZE, LIVE_STATE)}

    def own_labels(self, pool: Pool) -> dict[str, str]:
        # VKE's own GPU operator would hand out the same GPUs through its device plugin.
        no_plugin = {"nvidia.com/gpu.deploy.device-plugin": "false"}
        return marks.labels(pool) | (no_plugin if pool.vendor == marks.NVIDIA else {})

    def nodes(self, observed: Observed) -> int | None:
        return observed.count(LIVE_SIZE)

    def ready_nodes(self, observed: Observed) -> int | None:
        return self.nodes(observed) if observed.fields.get(LIVE_STATE, "active") == "active" else 0

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool = generation.pool
        fields: Json = {
            **generation.target.reference("clusterId", pool.cluster.get("clusterId")),
            "label": self.cloud_name(generation),
            "plan": pool.machine,
            "labels": [{"key": k, "value": v} for k, v in sorted(self.node_labels(pool).items())],
            "taints": [taint.as_json() for taint in self.node_taints(pool)],
            "autoScaler": pool.autoscaled,
        }
        spec: Json = {"managementPolicies": NO_LATE_INITIALIZATION}
        if pool.autoscaled:
            fields |= {"minNodes": pool.min_nodes, "maxNodes": pool.max_nodes}
            spec["initProvider"] = {"nodeQuantity": pool.starting_nodes}
        else:
            fields["nodeQuantity"] = pool.node_count
        return [self.pool_resource(generation, fields, **spec)]
