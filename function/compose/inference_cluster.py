"""An InferenceCluster becomes node pools, and the objects that reach their devices."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from function.api.cluster_source import CloudCluster, ProviderConfigRef
from function.api.function_input import Input
from function.api.inference_cluster import ClusterSpec
from function.api.status import ClusterStatus
from function.clouds import CLOUDS
from function.compose import manifests
from function.compose.cluster_spec import Read, read_spec
from function.compose.delivery import CONFIG_KINDS, OBJECT, RELEASE, Delivery
from function.compose.devices import Devices
from function.compose.outcome import refused, waiting_for
from function.core import limits, names
from function.core.keys import PoolKey, ProbeKey, ProtectKey, SupportKey
from function.core.objects import CLUSTER_USAGE, USAGE
from function.core.problems import At, Problem, Reason, errors
from function.core.result import Condition, Intent, Result
from function.core.retention import references_were_lost
from function.core.snapshot import Lookup, Snapshot
from function.dra.features import features_of
from function.dra.matching import Budget
from function.dra.publication import publish
from function.pools import references, status
from function.pools.existing import existing_pools
from function.pools.identity import check_identity
from function.pools.memory import remembered
from function.pools.model import Target
from function.pools.observe import History, histories
from function.pools.planner import Planner
from function.pools.pool_set import PoolSet
from function.pools.references import References
from function.pools.resolve import Resolver


def compose_cluster(snapshot: Snapshot, settings: Input) -> Result:
    read = read_spec(snapshot.spec, snapshot.at)
    if (spec := read.spec) is None:
        return _refused(read.problems, {})
    delivery = Delivery(Target(snapshot.name, settings.namespace), spec.cluster)
    lookups, memory = _lookups(snapshot, spec, delivery), remembered(snapshot.last_status)
    past = histories(snapshot, memory)
    if moves := list(_moves(snapshot, spec, past, settings.namespace)):
        return _refused(moves, lookups)
    if waiting := waiting_for(snapshot, lookups):
        return waiting

    known, block = References(snapshot, Budget()), spec.cluster.block
    cluster = _Cluster(snapshot, spec, read, delivery, known, lookups)
    if not isinstance(block, CloudCluster):
        return cluster.around(
            existing_pools(spec.node_pools or [], read.broken_pools, known, snapshot.at)
        )
    resolver = Resolver(CLOUDS[spec.cluster.source], block, known)
    planner = Planner(snapshot, spec, read.broken_pools, settings, resolver, memory, past)
    result = cluster.around(planner.plan(xr_has_errors=False))
    if not (result.intent.retirements and errors(result.problems)):
        return result
    cautious = cluster.around(planner.plan(xr_has_errors=True))
    mistakes = _mistakes(errors(result.problems), cautious.problems)
    return replace(cautious, problems=(*cautious.problems, *mistakes)) if mistakes else result


def _mistakes(wrong: list[Problem], if_pools_stay: tuple[Problem, ...]) -> list[Problem]:
    """The errors that are more than a removal's own result. That a claim has no pool left to bind
    in is such a result. That it still names the removed pool is a mistake.
    """
    lasting = {(problem.object, problem.field) for problem in errors(if_pools_stay)}
    return [p for p in wrong if (p.object, p.field) in lasting or p.reason is Reason.INVALID_FIELD]


@dataclass(frozen=True)
class _Cluster:
    snapshot: Snapshot
    spec: ClusterSpec
    read: Read
    delivery: Delivery
    known: References
    lookups: dict[str, Lookup]

    def around(self, pools: PoolSet) -> Result:
        """The whole result, given its pools."""
        spec, at, cloud = self.spec, self.snapshot.at / "spec", CLOUDS.get(self.spec.cluster.source)
        version_at = at / "cluster" / spec.cluster.source.lower() / "kubernetesVersion"
        features, problems = features_of(
            spec.cluster.block.kubernetes_version, spec.dra.feature_gates, version_at
        )
        publication = publish(pools.sites, features)
        objects = manifests.count(publication.listings, spec.dra.namespaces)
        objects += sum(len(claim.namespaces or spec.dra.namespaces) for claim in spec.claims or ())
        if over := manifests.too_many(objects, at / "dra" / "namespaces"):
            return _refused(over, self.lookups)

        devices = Devices(spec, at, pools.sites, features, publication, self.delivery)
        devices.add_offers()
        pool_names = {pool.name for pool in pools.status}
        devices.add_claims(pool_names, self.read.broken_claims, replace(self.known.budget))
        devices.add_drivers(cloud.facts.driver_root if cloud else "/", self.snapshot.observed)
        devices.add_policies()

        intent = Intent(
            [
                *pools.resources,
                *map(self.delivery.probe, pools.probes),
                *devices.resources,
                *self.delivery.supports(OBJECT),
                *self.known.protections([*(spec.node_pools or ()), *pools.pools]),
                *self.known.cluster_protection(pools.protected),
            ],
            pools.retirements,
            complete={*devices.complete, ProbeKey.CATEGORY, ProtectKey.CATEGORY},
            support_kinds=[*CONFIG_KINDS, *(cloud.facts.supports if cloud else ())],
            in_error=devices.in_error,
            undescribed_pools=frozenset(pools.undescribed),
        )
        return Result(
            intent,
            status=self._status(pools, devices),
            conditions=(status.settled(pools.status, pools.terminating),),
            problems=(*self.read.problems, *problems, *pools.problems, *devices.problems),
            readiness=pools.readiness,
            lookups=self.lookups,
            withheld=pools.withheld,
            waiting=pools.withheld,
            deadline=min(pools.deadlines, default=None),
        )

    def _status(self, pools: PoolSet, devices: Devices) -> ClusterStatus:
        return ClusterStatus(
            device_class_names=devices.device_class_names,
            claims=devices.claims,
            dra_drivers=devices.drivers,
            schedulable_pools=pools.status[: limits.STATUS_POOLS],
            terminating_pools=pools.terminating or None,
            orphaned_pools=pools.orphaned or None,
            namespace=self.delivery.target.namespace,
            provider_config_ref=ProviderConfigRef.model_validate(self.delivery.config_ref),
        )


def _lookups(snapshot: Snapshot, spec: ClusterSpec, delivery: Delivery) -> dict[str, Lookup]:
    """These depend on nothing that is looked up, so the second call is the last. The exception is
    Usages: there are so many that they are sought only once references are known to be lost.
    """
    pools, block, namespace = spec.node_pools or [], spec.cluster.block, delivery.target.namespace
    kinds = delivery.kinds(OBJECT)
    helm_in_use = any(o.kind.group == RELEASE.group for o in snapshot.observed.values())
    if spec.dra.install_drivers or helm_in_use:
        kinds += delivery.kinds(RELEASE)
    if isinstance(block, CloudCluster):
        cloud = CLOUDS[spec.cluster.source]
        kinds += [cloud.facts.pool_kind, *cloud.support_kinds(block, pools)]
    lookups = references.lookups(pools) | snapshot.own_lookups(kinds, namespace)
    if references_were_lost(snapshot):
        lookups |= snapshot.own_lookups([USAGE], namespace) | snapshot.own_lookups(
            [CLUSTER_USAGE], ""
        )
    return lookups


def _moves(
    snapshot: Snapshot, spec: ClusterSpec, past: Mapping[str, History], namespace: str
) -> Iterator[Problem]:
    block = spec.cluster.block
    identity = block.identity if isinstance(block, CloudCluster) else {}
    live = [generation for history in past.values() for generation in history.live]
    yield from check_identity(live, spec.cluster.source, identity, snapshot.at / "spec" / "cluster")
    # Crossplane never moves a resource, so we would look for ours in the wrong place.
    label = names.OWNER_LABELS[snapshot.kind.kind]
    homes = {
        observed.namespace
        for key, observed in snapshot.observed.items()
        if label in observed.labels
        if isinstance(key, PoolKey | SupportKey) or names.RENDERED_FOR in observed.annotations
    }
    for home in sorted(homes - {"", namespace}):
        message = f"{snapshot.name} has its resources in {home}, and they cannot move"
        at = At("Composition", "input.namespace")
        yield at.error(Reason.IMMUTABLE_FIELD, message, f"set it back to {home}")


def _refused(problems: list[Problem], lookups: dict[str, Lookup]) -> Result:
    held = Condition("PoolsSettled", False, "Held", "nothing is changed until the XR is valid")
    return replace(refused(problems, held), lookups=lookups)
