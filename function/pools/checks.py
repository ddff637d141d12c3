"""What can be wrong with a pool on any cloud."""

from collections.abc import Iterator

from function.api import text
from function.api.inference_cluster import NodePool
from function.clouds.cloud import AnyCloud
from function.clouds.facts import Feature
from function.core import names
from function.core.problems import At, Problem, Reason, listed, quoted
from function.hardware.checks import mismatch
from function.pools.classes import Reviewed
from function.pools.model import Pool


def bounds(entry: NodePool) -> tuple[int, int]:
    if entry.max_node_count is None:
        return entry.node_count, entry.node_count
    least = entry.node_count if entry.min_node_count is None else entry.min_node_count
    return least, entry.max_node_count


def check_entry(entry: NodePool, at: At) -> Iterator[Problem]:
    count, least, most = entry.node_count, entry.min_node_count, entry.max_node_count
    fix = "keep minNodeCount <= nodeCount <= maxNodeCount; nodeCount is 1 if left out"
    if least is not None and least > count:
        message = f"{least} is more than nodeCount, which is {count}"
        yield (at / "minNodeCount").error(Reason.INVALID_FIELD, message, fix)
    if most is not None and most < count:
        message = f"{most} is less than nodeCount, which is {count}"
        yield (at / "maxNodeCount").error(Reason.INVALID_FIELD, message, fix)
    if most is None and least is not None and least < count:
        message = f"with no maxNodeCount the pool is fixed at {count}"
        yield (at / "minNodeCount").warning(Reason.NO_EFFECT, message, "add maxNodeCount")
    for key, value in (entry.labels or {}).items():
        yield from text.check_label(key, value, at / "labels" / key)
    for taint in entry.taints or ():
        yield from text.check_label(taint.key, taint.value, (at / "taints")[taint.key])
    for key, value in (entry.tags or {}).items():
        if not (0 < len(key) <= 128 and f"{key}{value}".isprintable()):
            fix = "use a key of 1 to 128 characters, and no control characters"
            yield (at / "tags" / key).error(Reason.INVALID_FIELD, "no cloud takes this tag", fix)


def features_used(entry: NodePool) -> dict[str, Feature]:
    """By the field that asks for each."""
    fabric = entry.fabric.type if entry.fabric else "None"
    asked = {
        "zones": entry.zones and Feature.ZONES,
        "capacityType": entry.capacity_type == "Spot" and Feature.SPOT,
        "reservationRef": entry.reservation_ref and Feature.RESERVATIONS,
        "capacityBlock": entry.capacity_block and Feature.CAPACITY_BLOCKS,
        "tags": entry.tags and Feature.TAGS,
        "fabric": fabric != "None" and Feature(fabric),
    }
    return {field: feature for field, feature in asked.items() if isinstance(feature, Feature)}


def check_features(entry: NodePool, cloud: AnyCloud, at: At) -> Iterator[Problem]:
    for field, feature in features_used(entry).items():
        if feature not in cloud.facts.features:
            message = f"{cloud.facts.source} pools have no {feature}"
            yield (at / field).error(Reason.UNSUPPORTED, message, f"remove {field}")
    least, most = bounds(entry)
    if least == 0 and Feature.EMPTY_POOLS not in cloud.facts.features:
        field = "minNodeCount" if entry.node_count else "nodeCount"
        message = f"a {cloud.facts.source} pool cannot have zero nodes"
        yield (at / field).error(Reason.UNSUPPORTED, message, "use 1 or more")
    if most > cloud.facts.most_nodes:
        field = "maxNodeCount" if entry.max_node_count else "nodeCount"
        message = f"a {cloud.facts.source} pool may have {cloud.facts.most_nodes} nodes"
        yield (at / field).error(Reason.LIMIT_EXCEEDED, message, "split it into several pools")
    if entry.capacity_type == "Spot" and (entry.reservation_ref or entry.capacity_block):
        message, fix = "spot nodes cannot use a reservation", "remove one of the two"
        yield (at / "capacityType").error(Reason.UNSUPPORTED, message, fix)


def check_reserved_zones(entry: NodePool, reserved: list[str], at: At) -> Iterator[Problem]:
    if reserved and not (entry.zones and set(entry.zones) <= set(reserved)):
        zones = listed(map(quoted, reserved))
        message = f"the reservation is in {zones}, and the pool must keep to that"
        yield (at / "zones").error(Reason.RESERVATION_MISMATCH, message, f"set zones: [{zones}]")


def check_pool(
    pool: Pool, fabric: str, cloud: AnyCloud, reviewed: Reviewed, at: At
) -> Iterator[Problem]:
    yield from _check_labels_and_taints(pool, cloud, at)
    yield from _check_fabric(fabric, reviewed, at / "fabric")
    if pool.min_nodes == pool.max_nodes:
        return
    if Feature.AUTOSCALER not in cloud.facts.features:
        message = f"{cloud.facts.source} does not scale a pool by itself"
        fix = "run cluster-autoscaler in the cluster, or remove maxNodeCount"
        yield (at / "maxNodeCount").warning(Reason.AUTOSCALER_REQUIRED, message, fix)
    if pool.min_nodes == 0 and not cloud.facts.wakes_from_zero(pool):
        message = (
            f"on {cloud.facts.source} a pending DRA claim does not wake this pool from zero nodes"
        )
        fix = "set minNodeCount: 1"
        yield (at / "minNodeCount").warning(Reason.CANNOT_WAKE_FROM_ZERO, message, fix)


def _check_labels_and_taints(pool: Pool, cloud: AnyCloud, at: At) -> Iterator[Problem]:
    own = cloud.node_labels(pool.but(labels={}))
    for key, value in pool.labels.items():
        if own.get(key, value) != value or (key.startswith(f"{names.DOMAIN}/") and key not in own):
            message, fix = "this label is the function's to set", "use another key"
            yield (at / "labels" / key).error(Reason.INVALID_FIELD, message, fix)
    for taint in pool.taints:
        if any((t.key, t.effect) == (taint.key, taint.effect) for t in cloud.own_taints(pool)):
            message = "the nodes get this taint anyway, with a value that is not yours to choose"
            yield (at / "taints")[taint.key].notice(Reason.NO_EFFECT, message, "remove it")


def _check_fabric(fabric: str, reviewed: Reviewed, at: At) -> Iterator[Problem]:
    machine = reviewed.machine
    if fabric != "None" and machine and machine.fabric not in ("", fabric):
        message, fix = f"{machine.machine} has no {fabric}", "remove fabric, or use another machine"
        yield mismatch(at, message, fix, confirmed=machine.confirmed)
    for entry in reviewed.site.claimed if reviewed.site else ():
        if (needed := entry.dialect.fabric(entry)) and needed != fabric:
            message = f"without it, nodes will not have the class's device {entry.spec.name}"
            yield at.warning(Reason.PREREQUISITE, message, f"set fabric: {{type: {needed}}}")
