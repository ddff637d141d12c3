"""Civo Kubernetes."""

from collections.abc import Iterator, Mapping

from function.api.cluster_source import RegionalCluster
from function.api.inference_class import CivoMachine
from function.clouds import rules
from function.clouds.cloud import Cloud, CloudInput, Rendering, Report
from function.clouds.facts import Bounds, Facts
from function.core.keys import Key
from function.core.objects import Json, Kind
from function.core.problems import At, Problem
from function.core.snapshot import Observed
from function.pools.model import Generation, Pool, Settings

NODE_POOL = Kind("kubernetes.civo.m.upbound.io/v1beta1", "NodePool")
LIVE_SIZE = "status.atProvider.nodeCount"
CLUSTER_ID = ("status.atProvider.clusterId", "spec.forProvider.clusterId")

Input = CloudInput[RegionalCluster, CivoMachine]


class Civo(Cloud[RegionalCluster, CivoMachine, Settings]):
    settings_model = Settings
    facts = Facts(
        source="Civo",
        pool_kind=NODE_POOL,
        machine_model=CivoMachine,
        features=frozenset(),
        driver_root=None,
        bounds=Bounds.ABSENT,
        chooses_id=True,
        node_label="kubernetes.civo.com/civo-node-pool",
        node_label_is_id=True,
        watched=(LIVE_SIZE, *CLUSTER_ID),
    )

    def check(self, pool: Pool, given: Input, at: At) -> Iterator[Problem]:
        yield from rules.taints_have_values(pool, at)
        yield from rules.labels_avoid(pool, ("kubernetes.civo.com",), at)

    def report(self, observed: Observed) -> Report:
        return Report(observed.count(LIVE_SIZE), cluster={"clusterId": observed.text(*CLUSTER_ID)})

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        pool = generation.pool
        fields: Json = {
            **generation.target.reference("clusterId", pool.cluster.get("clusterId")),
            "region": pool.cluster["region"],
            "label": self.cloud_name(generation),
            "size": pool.machine,
            "labels": self.node_labels(pool),
            "taint": [taint.as_json() for taint in self.node_taints(pool)],
        }
        if pool.enforced_size is not None:
            fields["nodeCount"] = pool.enforced_size
        return Rendering(fields, {"nodeCount": pool.starting_nodes} if pool.autoscaled else {})
