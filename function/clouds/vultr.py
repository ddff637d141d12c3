"""Vultr Kubernetes Engine."""

from collections.abc import Mapping

from function.api.cluster_source import RegionalCluster
from function.api.inference_class import VultrMachine
from function.clouds import labels_taints
from function.clouds.cloud import Cloud, Rendering, Report
from function.clouds.facts import Bounds, Facts, Feature
from function.core.keys import Key
from function.core.objects import Json, Kind
from function.core.snapshot import Observed
from function.pools.model import Generation, Pool, Settings

NODE_POOL = Kind("vke.vultr.m.upbound.io/v1beta1", "KubernetesNodePool")
LIVE_SIZE = "status.atProvider.nodeQuantity"
LIVE_STATE = "status.atProvider.status"
LIVE_NODES = "status.atProvider.nodes"
CLUSTER_ID = ("status.atProvider.clusterId", "spec.forProvider.clusterId")


class Vultr(Cloud[RegionalCluster, VultrMachine, Settings]):
    settings_model = Settings
    facts = Facts(
        source="Vultr",
        pool_kind=NODE_POOL,
        machine_model=VultrMachine,
        features=frozenset({Feature.AUTOSCALER}),
        bounds=Bounds.LIMITS,
        chooses_id=True,
        node_label="vke.vultr.com/node-pool",
        watched=(LIVE_SIZE, LIVE_STATE, LIVE_NODES, *CLUSTER_ID),
    )

    def own_labels(self, pool: Pool) -> dict[str, str]:
        # VKE's own GPU operator would hand out the same GPUs through its device plugin.
        no_plugin = {"nvidia.com/gpu.deploy.device-plugin": "false"}
        return no_plugin if pool.vendor == labels_taints.NVIDIA else {}

    def report(self, observed: Observed) -> Report:
        return Report(
            observed.count(LIVE_SIZE),
            active_nodes=_active_nodes(observed),
            cluster={"clusterId": observed.text(*CLUSTER_ID)},
        )

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        pool = generation.pool
        fields: Json = {
            **generation.target.reference("clusterId", pool.cluster.get("clusterId")),
            "label": self.cloud_name(generation),
            "plan": pool.machine,
            "labels": [{"key": k, "value": v} for k, v in sorted(self.node_labels(pool).items())],
            "taints": [taint.as_json() for taint in self.node_taints(pool)],
            "autoScaler": pool.autoscaled,
        }
        if pool.enforced_size is not None:
            fields["nodeQuantity"] = pool.enforced_size
        if not pool.autoscaled:
            return Rendering(fields)
        fields["minNodes"], fields["maxNodes"] = pool.bounds
        return Rendering(fields, {"nodeQuantity": pool.starting_nodes})


def _active_nodes(observed: Observed) -> int | None:
    nodes = observed.fields.get(LIVE_NODES)
    if not isinstance(nodes, list):
        return 0 if observed.text(LIVE_STATE) == "pending" else None
    return sum(isinstance(node, dict) and node.get("status") == "active" for node in nodes)
