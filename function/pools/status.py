"""What `status.schedulablePools` and the condition `PoolsSettled` say of each pool."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from function.api.devices import DescribedDevice
from function.api.status import (
    DepartedPool,
    Failure,
    Phase,
    PoolStatus,
    RemovalStatus,
    ReplacementStatus,
)
from function.clouds.cloud import AnyCloud
from function.core.problems import listed, one_line
from function.core.result import Condition
from function.dra.sites import Site, pod_fields
from function.pools.model import Generation, Target
from function.pools.observe import Existing
from function.pools.rollout import Action
from function.pools.situation import Situation
from function.pools.steps import Step

NOBODY = "Nobody"


def pool_status(cloud: AnyCloud, target: Target, step: Step, sites: Sequence[Site]) -> PoolStatus:
    history, staying = step.history, step.staying
    number, failure = min(staying, default=history.next_number), _last_failure(step)
    cloud_names = {n: cloud.cloud_name(Generation(target, n, pool)) for n, pool in staying.items()}
    status = PoolStatus(
        name=step.name,
        id=None if history.id == step.name else history.id,
        previous_name=None if history.live else history.previous_name,
        phase=phase_of(step).value,
        generation=number,
        # An abandoned successor's number is not used again.
        next_generation=history.next_number if history.next_number > number + 1 else None,
        error=_error(step, failure),
        last_failure=failure,
        replacement=_replacement(step, cloud_names),
    )
    if not (pool := staying.get(number)):
        return status
    live = serving(step)
    count = live.count if live else None
    counter = "Provider" if cloud.facts.counts_ready_nodes else "Probe"
    fields = {
        "deletion_policy": pool.deletion_policy,
        "cloud_name": cloud_names.pop(number),
        "other_cloud_names": list(cloud_names.values()) or None,
        "accelerator": pool.accelerator,
        "removal": pool.removal and RemovalStatus(**dict(pool.removal)),
        "observed_nodes": live.report.size if live else None,
        "ready_nodes": count.ready if count else None,
        "counted_by": counter if count else NOBODY,
    }
    return status.model_copy(update=fields | described(sites, pool.min_nodes, pool.max_nodes))


def described(sites: Sequence[Site], least: int, most: int) -> dict[str, Any]:
    """The fields of PoolStatus that say what a pool's nodes are."""
    specs = [entry.spec for entry in sites[0].entries]
    return {
        "class_name": sites[0].class_name,
        "nodes": most,
        "min_nodes": least,
        "max_nodes": most,
        "devices": [
            DescribedDevice.model_construct(
                **{f: getattr(s, f) for f in DescribedDevice.model_fields}
            )
            for s in specs
        ],
        "pod": pod_fields(sites, {}),
    }


def serving(step: Step) -> Existing | None:
    """The oldest generation that exists and stays."""
    return next((g for g in step.history.live if g.number not in step.retiring), None)


def phase_of(step: Step) -> Phase:
    if step.is_retained:
        return Phase.RETAINED
    if step.situation is None:
        return Phase.HELD if step.pools or step.history.unreadable else Phase.BLOCKED
    if step.action is Action.ASK:
        return Phase.AWAITING_APPROVAL
    if step.action is Action.CREATE:
        return Phase.PROVISIONING
    if (live := step.situation.target) and list(step.staying) == [live.number]:
        return Phase.HELD if step.counts_held else live.phase(step.pools[live.number])
    return Phase.REPLACING


def token_of(step: Step, situation: Situation) -> str | None:
    """The token that would let the pool go on, if it is time to offer one."""
    if step.action is Action.ASK:
        return situation.replace_token if situation.is_unapproved else situation.delete_token
    if step.action is not Action.WAIT_FOR_NODES:
        return None
    cannot_count = any(generation.probe_failure for generation in step.history.live)
    offered = situation.is_overdue or cannot_count or situation.needs_token_to_delete_first
    return situation.delete_token if offered else None


def _replacement(step: Step, cloud_names: dict[int, str]) -> ReplacementStatus | None:
    situation, history, last = step.situation, step.history, step.history.last_status
    if not history.live and history.sizes_before:
        # Only status remembers the size of a pool that was deleted first, until the next exists.
        changes = last.replacement.changes if last and last.replacement else []
        needed = situation.needed_nodes if situation else max(history.sizes_before)
        return ReplacementStatus(changes=changes, needed_nodes=needed)
    if not (situation and situation.outgoing):
        return None
    if (successor := situation.target) and list(step.staying) == [successor.number]:
        return None
    number = successor.number if successor else step.history.next_number
    count, deadline = situation.successor_count, situation.deadline
    return ReplacementStatus(
        changes=list(situation.changes),
        token=token_of(step, situation),
        cloud_name=cloud_names.get(number),
        needed_nodes=situation.needed_nodes,
        ready_nodes=count.ready if count else None,
        deadline=instant(deadline) if deadline else None,
    )


def instant(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _last_failure(step: Step) -> Failure | None:
    """The provider may show a failure for only a moment, so status keeps it."""
    last, live = step.history.last_status, step.history.live
    before = last.last_failure if last else None
    if last and last.error and live and not before:  # Release 0.1.0 wrote only `error`.
        before = Failure(generation=live[-1].number, message=last.error)
    for generation in reversed(live):
        health, number = generation.observed.health, generation.number
        is_known = before is not None and before.generation == number
        if health.failure and not (
            before and is_known and before.message == one_line(health.failure)
        ):
            message, at = one_line(health.failure), one_line(health.failed_at) or None
            return Failure(generation=number, message=message, at=at)
        if generation.failure:  # A bad state says less than the error that came with it.
            return before if is_known else Failure(generation=number, message=generation.failure)
    return before


def _error(step: Step, failure: Failure | None) -> str | None:
    if not (failure and (pool := step.staying.get(failure.generation))):
        return None
    is_failing = any(g.failure for g in step.history.live if g.number == failure.generation)
    return failure.message if is_failing or pool.unproven else None


def settled(pools: Sequence[PoolStatus], terminating: Sequence[DepartedPool]) -> Condition:
    """True when every pool is running what the spec asks for, and no other is billed."""
    pools = sorted(pools, key=lambda pool: pool.name)
    restless = [(p.name, p.phase) for p in pools if p.phase not in (Phase.READY, Phase.UNMANAGED)]
    restless += [(pool.cloud_name or pool.name, "Terminating") for pool in terminating]
    if restless:
        message = one_line(listed(f"{name} is {phase}" for name, phase in restless))
        return Condition("PoolsSettled", False, str(restless[0][1]), message)
    uncounted = listed(pool.name for pool in pools if pool.counted_by == NOBODY)
    message = one_line(f"nobody has counted the nodes of {uncounted}") if uncounted else ""
    return Condition("PoolsSettled", True, "Settled", message)
