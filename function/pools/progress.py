"""What a pool is waiting for or short of, as problems that say what to do about it."""

from collections.abc import Iterator

from function.api.status import Phase
from function.clouds.cloud import AnyCloud, State
from function.core import names, policies
from function.core.problems import At, Problem, Reason, listed, one_line
from function.core.snapshot import Observed
from function.pools import probe
from function.pools.model import Pool
from function.pools.observe import Existing
from function.pools.render import user_policies
from function.pools.rollout import Action
from function.pools.situation import Situation
from function.pools.status import instant, serving, token_of
from function.pools.steps import Step


def problems_of(cloud: AnyCloud, step: Step, at: At) -> Iterator[Problem]:
    for generation in step.history.live:
        yield from _of_resource(cloud, generation, at)
        if pool := step.staying.get(generation.number):
            yield from _of_size(generation, pool, at)
            yield from _of_probe(step, generation, pool, at)
    if live := serving(step):
        yield from _of_nodes(live, step.pools[live.number], at)
        yield from _of_rename(cloud, step.pools[live.number], at)
    if step.situation:
        yield from _of_replacement(step, step.situation, at)
        yield from _of_held_counts(step, step.situation, at)


def provider_error(observed: Observed, at: At) -> Problem:
    message = f"{observed.kind.kind} {observed.name}: {one_line(observed.health.failure, 450)}"
    fix = f"see kubectl describe {observed.kind.kind}.{observed.kind.group} {observed.name}"
    return at.warning(Reason.PROVIDER_ERROR, message, fix)


def _of_resource(cloud: AnyCloud, generation: Existing, at: At) -> Iterator[Problem]:
    observed = generation.observed
    what = f"{observed.kind.kind} {observed.name}"
    if observed.health.failure:
        yield provider_error(observed, at)
    if not generation.attached:
        message = f"{what} was not among this InferenceCluster's resources, and is being taken back"
        fix = "none, unless this lasts: then remove its other owner from metadata.ownerReferences"
        yield at.warning(Reason.POOL_DETACHED, message, fix)
    if (allowed := user_policies(cloud, generation)) is not None:
        denied = listed(policies.as_list(policies.ALL - allowed - {"LateInitialize"}))
        message = f"the managementPolicies of {what} were edited to lack {denied}, and are kept so"
        fix = 'set them to ["*"] to let the function manage it again'
        yield at.warning(Reason.POLICIES_OVERRIDDEN, message, fix)


def _of_size(generation: Existing, pool: Pool, at: At) -> Iterator[Problem]:
    if pool.resize_to is not None and generation.observed.health.spec_is_read is None:
        message = (
            f"its size is being set to {pool.resize_to}, from a report that may be ten minutes "
            "old, so nodes that the autoscaler added since may be removed"
        )
        fix = "change its bounds while it is not being scaled up"
        yield at.warning(Reason.SIZE_MAY_BE_STALE, message, fix)
    elif (
        pool.awaits_fresh_size and pool.resize_to is None and not generation.pool.awaits_fresh_size
    ):
        message = "the edit will be made once the provider has read the pool's size again"
        yield at.notice(Reason.WAITING, message, "none is needed")


def _of_probe(step: Step, generation: Existing, pool: Pool, at: At) -> Iterator[Problem]:
    in_hand_over = len(step.staying) > 1
    awaited = pool.role == "Incoming" and not step.history.terminating
    if not (generation.probe_failure and (in_hand_over or awaited or pool.unproven)):
        return
    said = one_line(generation.probe_failure, 350)
    message = f"the probe cannot count the nodes of generation {generation.number}: {said}"
    fix = f"let provider-kubernetes reach the cluster and manage DaemonSets in {probe.NAMESPACE}"
    if step.situation and step.action is Action.WAIT_FOR_NODES:
        fix = f"{fix}, or count them yourself and {_deleting_first(step.situation)}"
    yield at.warning(Reason.PROBE_FAILED, message, fix)


def _of_nodes(live: Existing, pool: Pool, at: At) -> Iterator[Problem]:
    resource = f"{live.observed.kind.kind} {live.observed.name}"
    if live.report.state is State.FAILED:
        message = f"{live.report.fault}, and it will get no more nodes"
        fix = f"mend the cause, then delete {resource} to have the pool made again"
        yield at.warning(Reason.POOL_DEGRADED, message, fix)
    elif live.phase(pool) is Phase.DEGRADED:
        has = f"{'' if live.count else 'at most '}{live.nodes_at_most}"
        message = live.report.fault or f"it has {has} of its {live.expected_nodes(pool)} nodes"
        fix = "none while nodes are starting; else check the cloud's stock, quota and reservation"
        if not (pool.zones or pool.learns_zone_count) and (zones := live.report.zone_count):
            fix = f"it was sized for more than its {zones} zone(s): edit nodeCount to size it again"
        yield at.warning(Reason.POOL_DEGRADED, message, fix)


def _of_rename(cloud: AnyCloud, pool: Pool, at: At) -> Iterator[Problem]:
    if (label := cloud.node_labels(pool)[names.POOL_LABEL]) != pool.name:
        message = (
            f"{pool.cloud} may not relabel running nodes, so they keep {names.POOL_LABEL}={label} "
            "until the pool is next replaced"
        )
        yield (at / "name").notice(Reason.NO_EFFECT, message, "use the pod fields from status")


def _of_held_counts(step: Step, situation: Situation, at: At) -> Iterator[Problem]:
    live, wanted = serving(step), situation.wanted.node_count
    if not (step.counts_held and live and live.size is not None):
        return
    if (size := live.size + live.report.rounding) > wanted:
        has = f"up to {size}" if live.report.rounding else size
        message = (
            f"with no maxNodeCount it would go from {has} nodes to {wanted}, so it is as it was"
        )
        fix = f"set nodeCount: {size} to keep them; to shrink it, set maxNodeCount: {wanted} first"
        yield (at / "nodeCount").warning(Reason.WOULD_SHRINK, message, fix)


def _of_replacement(step: Step, situation: Situation, at: At) -> Iterator[Problem]:
    changes = "; ".join(situation.changes)
    if step.action is Action.ASK:
        yield _ask(step, situation, at)
    elif step.action is Action.WAIT_FOR_NODES and situation.is_overdue:
        yield _stalled(situation, at)
    elif step.action in (Action.CREATE_SUCCESSOR, Action.WAIT_FOR_NODES):
        old = listed(generation.number for generation in situation.outgoing)
        message = f"generation {old} goes once its successor has its nodes, and {_has(situation)}"
        yield at.notice(
            Reason.REPLACING, f"{message} ({changes})", "none; to abandon it, undo the edit"
        )
    elif step.action is Action.WAIT_FOR_DELETION or (step.retiring and not step.staying):
        going = listed(sorted({*(g.number for g in step.history.terminating), *step.retiring}))
        message = f"the next generation will be made once generation {going} is gone"
        yield at.notice(Reason.REPLACING, message, "none is needed")


def _why_a_token(situation: Situation) -> str:
    if situation.is_unapproved and situation.would_shrink:
        return (
            f"this edit would replace an autoscaled pool with one fixed at {situation.needed_nodes}"
        )
    if situation.is_unapproved:
        return "this edit needs new nodes"
    if situation.wanted.deletion_policy == "Protect":
        return "deleting a protected pool first needs a token"
    return f"the machine looks like a misspelling of {situation.misspelt_machine}"


def _ask(step: Step, situation: Situation, at: At) -> Problem:
    changes, old = "; ".join(situation.changes), step.pools[situation.outgoing[0].number]
    message = f"{_why_a_token(situation)}, so the pool runs on with its old nodes ({changes})"
    fix = f"set replacement.approve: {token_of(step, situation)}, or undo the edit"
    if old.max_nodes != situation.wanted.max_nodes:
        fix = f"{fix}. An edit of the counts alone would resize the running pool too"
    return at.warning(Reason.REPLACEMENT_NEEDS_APPROVAL, message, fix)


def _has(situation: Situation) -> str:
    """How far the successor has got."""
    count, needed = situation.successor_count, situation.needed_nodes
    if count is None:
        return f"the {needed} nodes that it needs have not been counted"
    has = f"it has {count.ready} of the {needed} nodes that it needs"
    if count.registered > count.ready:
        return f"{has}; on {count.registered - count.ready} more, the probe's pod is not Ready"
    return has


def _stalled(situation: Situation, at: At) -> Problem:
    successor, due = situation.target, instant(situation.deadline or 0)
    which = f"generation {successor.number}" if successor else "the successor"
    message = f"{which} was due at {due}, and {_has(situation)}; both generations are billed"
    if successor and not successor.is_healthy:
        message += f"; {one_line(successor.failure, 200) or 'the cloud is still making it'}"
    if situation.uncounted:
        message += "; the old generation's nodes have not been counted"
    count = "maxNodeCount" if situation.wanted.autoscaled else "nodeCount"
    is_lost = successor and successor.report.state is State.FAILED
    ways = "undo the edit" if is_lost else f"wait, undo the edit, lower {count}"
    fix = f"{ways}, or {_deleting_first(situation)}"
    return at.warning(Reason.REPLACEMENT_STALLED, message, fix)


def _deleting_first(situation: Situation) -> str:
    going = listed(generation.number for generation in situation.outgoing)
    does = f"deletes generation {going} now, whatever the other has"
    if situation.successor_is_stuck:
        does = (
            "deletes both generations and then makes the pool again, since the cloud has given up"
        )
    return f"set replacement.approve: {situation.delete_token}, which {does}"
