"""What `status.schedulablePools` and the conditions say of each pool."""

from collections.abc import Iterator, Sequence

from function.api.devices import DescribedDevice
from function.api.inference_cluster import NodePool
from function.clouds.cloud import Cloud
from function.clouds.pool import Generation
from function.compose.generations import Phase, Step
from function.compose.history import History
from function.compose.pool_checks import bounds
from function.dra.sites import Site, pod_fields
from function.plan import Condition, Json
from function.problems import At, Problem, Reason, listed, one_line

_DESCRIBED = set(DescribedDevice.model_fields)


def managed(
    name: str,
    step: Step,
    generations: Sequence[Generation],
    history: History,
    sites: Sequence[Site],
    cloud: Cloud,
) -> Json:
    status: Json = {"name": name, "phase": step.phase.value, "generation": step.number}
    if history.next_number > step.number + 1:  # An abandoned successor's number is not used again.
        status["nextGeneration"] = history.next_number
    if not generations:
        return status
    serving = generations[0]
    pool, live = serving.pool, {g.number: g.observed for g in history.live}
    status |= _described(sites, pool.min_nodes, pool.max_nodes)
    status["cloudName"] = cloud.cloud_name(serving)
    if pool.accelerator:
        status["accelerator"] = pool.accelerator.as_json()
    if serving.number in live and (nodes := cloud.nodes(live[serving.number])) is not None:
        status["observedNodes"] = nodes
    if failures := [observed.failure for observed in live.values() if observed.failure]:
        status["error"] = one_line(failures[-1])
    if step.changes:
        status["replacement"] = {"changes": list(step.changes)}
        if step.token:
            status["replacement"]["token"] = step.token
        if len(generations) > 1:
            status["replacement"]["cloudName"] = cloud.cloud_name(generations[-1])
    return status


def unmanaged(name: str, entry: NodePool | None, site: Site | None) -> Json:
    if not (entry and site):
        return {"name": name, "phase": Phase.HELD.value}
    return {"name": name, "phase": Phase.UNMANAGED.value} | _described([site], *bounds(entry))


def _described(sites: Sequence[Site], least: int, most: int) -> Json:
    return {
        "className": sites[0].class_name,
        "nodes": most,
        "minNodes": least,
        "maxNodes": most,
        "devices": [
            entry.spec.model_dump(by_alias=True, exclude_none=True, include=_DESCRIBED)
            for entry in sites[0].entries
        ],
        "pod": pod_fields(sites, {}),
    }


def progress(step: Step, history: History, at: At) -> Iterator[Problem]:
    changes = "; ".join(step.changes)
    if step.phase is Phase.AWAITING_APPROVAL:
        message = f"this edit needs new nodes, so the pool runs on as it was ({changes})"
        fix = f"set replacement.approve: {step.token}, or undo the edit"
        yield at.warning(Reason.REPLACEMENT_NEEDS_APPROVAL, message, fix)
    elif step.phase is Phase.REPLACING and len(step.render) > 1:
        message = f"generation {min(step.render)} goes once its successor has its nodes ({changes})"
        yield at.notice(Reason.REPLACING, message, "none; to abandon it, undo the edit")
    elif step.phase is Phase.REPLACING:
        going = listed(sorted({*history.leaving, *step.release}))
        message = f"the next generation will be made once generation {going} is gone"
        yield at.notice(Reason.REPLACING, message, "none is needed")


def settled(pools: Sequence[Json]) -> Condition:
    """True when every pool is running what the spec asks for."""
    restless = [pool for pool in pools if pool["phase"] not in (Phase.READY, Phase.UNMANAGED)]
    if not restless:
        return Condition("PoolsSettled", True, "Settled")
    message = listed(f"{pool['name']} is {pool['phase']}" for pool in restless)
    return Condition("PoolsSettled", False, restless[0]["phase"], one_line(message))
