"""Civo Kubernetes."""

from collections.abc import Iterator, Mapping

from function.api.inference_class import CivoMachine
from function.clouds import rules
from function.clouds.cloud import NO_LATE_INITIALIZATION, Cloud, Feature, Order
from function.clouds.pool import Generation, Pool
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem

NODE_POOL = Kind("kubernetes.civo.m.upbound.io/v1beta1", "NodePool")
LIVE_SIZE = "status.atProvider.nodeCount"


class Civo(Cloud):
    source = "Civo"
    pool_kind = NODE_POOL
    machine_model = CivoMachine
    driver_root = None
    features = frozenset[Feature]()
    watched = {NODE_POOL: (LIVE_SIZE,)}

    def check(self, pool: Pool, order: Order, at: At) -> Iterator[Problem]:
        yield from rules.taints_have_values(pool, at)
        yield from rules.labels_avoid(pool, ("kubernetes.civo.com",), at)

    def nodes(self, observed: Observed) -> int | None:
        return observed.count(LIVE_SIZE)

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool, live = generation.pool, observed.get(generation.key)
        fields: Json = {
            **generation.target.reference("clusterId", pool.cluster.get("clusterId")),
            "region": pool.cluster["region"],
            "label": self.cloud_name(generation),
            "size": pool.machine,
            "labels": self.node_labels(pool),
            "taint": [taint.as_json() for taint in self.node_taints(pool)],
        }
        spec: Json = {"managementPolicies": NO_LATE_INITIALIZATION}
        if not pool.autoscaled:
            fields["nodeCount"] = pool.node_count
        else:
            spec["initProvider"] = {"nodeCount": pool.starting_nodes}
            # A pool has no bounds of its own, so we set the size, but only to bring it inside.
            if live and (size := self.nodes(live)) and size != pool.clamp(size):
                fields["nodeCount"] = pool.clamp(size)
        return [self.pool_resource(generation, fields, **spec)]
