"""An InferenceCluster becomes node pools, and the objects that reach their devices."""

from collections.abc import Iterator
from dataclasses import replace

from function.api.cluster_source import CloudCluster
from function.api.inference_cluster import ClusterSpec
from function.clouds import CLOUDS
from function.clouds.pool import Target
from function.compose import manifests, pool_status, references
from function.compose.cluster_spec import Read, read_spec
from function.compose.delivery import OBJECT, RELEASE, Delivery
from function.compose.devices import Devices
from function.compose.existing import existing_fleet
from function.compose.fleet import Fleet, FleetBuilder
from function.compose.history import History, histories, moved
from function.compose.lifecycle import Intent, lookups_of_ours, settle
from function.compose.outcome import concluded, refused, waiting_for
from function.compose.pools import Resolver
from function.compose.references import References
from function.dra.features import features_of
from function.dra.matching import Budget
from function.dra.publication import publish
from function.guard import is_ours
from function.plan import Condition, Lookup, Plan, Snapshot
from function.problems import At, Problem, Reason


def compose_cluster(snapshot: Snapshot, namespace: str) -> Plan:
    read = read_spec(snapshot.spec, snapshot.at)
    if (spec := read.spec) is None:
        return _refused(read.problems, {})
    delivery = Delivery(Target(snapshot.name, namespace), spec.cluster)
    lookups = _lookups(snapshot, spec, delivery)
    past = histories(snapshot)
    if moves := list(_moves(snapshot, spec, past, namespace)):
        return _refused(moves + read.problems, lookups)
    return waiting_for(snapshot, lookups) or _compose(snapshot, spec, read, past, delivery, lookups)


def _compose(
    snapshot: Snapshot,
    spec: ClusterSpec,
    read: Read,
    past: dict[str, History],
    delivery: Delivery,
    lookups: dict[str, Lookup],
) -> Plan:
    at, cluster, pools = snapshot.at / "spec", spec.cluster, spec.node_pools or []
    known = References(snapshot, Budget())
    fleet = _fleet(spec, read, past, delivery.target, known)

    version_at = at / "cluster" / cluster.source.lower() / "kubernetesVersion"
    features, problems = features_of(
        cluster.block.kubernetes_version, spec.dra.feature_gates, version_at
    )
    publication = publish(fleet.sites, features)
    objects = manifests.count(publication.listings, spec.dra.namespaces)
    objects += sum(len(claim.namespaces or spec.dra.namespaces) for claim in spec.claims or ())
    if over := manifests.too_many(objects, at / "dra" / "namespaces"):
        return _refused(over, lookups)

    devices = Devices(spec, at, fleet.sites, features, publication, delivery)
    devices.add_offers()
    devices.add_claims({p["name"] for p in fleet.status}, read.broken_claims, known.budget)
    cloud = CLOUDS.get(cluster.source)
    devices.add_drivers(cloud.driver_root if cloud else "/", frozenset(snapshot.observed))
    if spec.dra.request_by_name:
        devices.add_policies()

    wanted = [*fleet.resources, *devices.resources, *delivery.supports(OBJECT)]
    wanted += known.protections([*pools, *fleet.pools])
    intent = Intent(wanted, frozenset(fleet.released), devices.kept, frozenset(fleet.undescribed))
    plan = settle(snapshot, intent)

    status = devices.status | {
        "schedulablePools": fleet.status,
        "namespace": delivery.target.namespace,
        "providerConfigRef": delivery.config_ref,
    }
    plan = replace(
        plan,
        status=status,
        conditions=(pool_status.settled(fleet.status),),
        lookups=lookups,
        withheld=plan.withheld or fleet.withheld,
        waiting=plan.waiting or fleet.withheld,
    )
    return concluded(
        plan, [*read.problems, *problems, *fleet.problems, *devices.problems, *plan.problems]
    )


def _lookups(snapshot: Snapshot, spec: ClusterSpec, delivery: Delivery) -> dict[str, Lookup]:
    """These depend on nothing that is looked up, so the second call is always the last."""
    pools, block = spec.node_pools or [], spec.cluster.block
    kinds = delivery.kinds(OBJECT)
    helm_in_use = any(o.kind.group == RELEASE.group for o in snapshot.observed.values())
    if spec.dra.install_drivers or helm_in_use:
        kinds += delivery.kinds(RELEASE)
    if isinstance(block, CloudCluster):
        cloud = CLOUDS[spec.cluster.source]
        kinds += [cloud.pool_kind, *cloud.support_kinds(block, pools)]
    return references.lookups(pools) | lookups_of_ours(snapshot, kinds, delivery.target.namespace)


def _fleet(
    spec: ClusterSpec, read: Read, past: dict[str, History], target: Target, known: References
) -> Fleet:
    pools, block = spec.node_pools or [], spec.cluster.block
    if not isinstance(block, CloudCluster):
        return existing_fleet(pools, read.broken_pools, known, known.snapshot.at)
    resolver = Resolver(CLOUDS[spec.cluster.source], block, known)
    builder = FleetBuilder(known.snapshot, target, resolver, past)
    return builder.build(pools, read.broken_pools)


def _moves(
    snapshot: Snapshot, spec: ClusterSpec, past: dict[str, History], namespace: str
) -> Iterator[Problem]:
    block = spec.cluster.block
    identity = block.identity if isinstance(block, CloudCluster) else {}
    at = snapshot.at / "spec" / "cluster"
    yield from moved(past, spec.cluster.source, identity, at)
    # Crossplane never moves a resource, so we would look for ours in the wrong place.
    homes = {o.namespace for key, o in snapshot.observed.items() if is_ours(snapshot, key)}
    for home in sorted(homes - {"", namespace}):
        message = f"{snapshot.name} has its resources in {home}, and they cannot move"
        at = At("Composition", "input.namespace")
        yield at.error(Reason.IMMUTABLE_FIELD, message, f"set it back to {home}")


def _refused(problems: list[Problem], lookups: dict[str, Lookup]) -> Plan:
    plan = refused(problems)
    held = Condition("PoolsSettled", False, "Held", "nothing is changed until the XR is valid")
    return replace(plan, lookups=lookups, conditions=(*plan.conditions, held))
