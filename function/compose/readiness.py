"""Whether each composed resource is ready, and why one is not. Pools are judged apart."""

from collections.abc import Iterator

from function.core.keys import Key, PoolKey, ProbeKey
from function.core.ownership import is_managed
from function.core.problems import Problem, Reason
from function.core.result import Result
from function.core.snapshot import Observed, Snapshot
from function.pools.progress import provider_error


def of_resources(snapshot: Snapshot, result: Result) -> dict[Key, bool]:
    return {key: _is_ready(o) for key, o in _sent(snapshot, result)} | dict(result.readiness)


def problems(snapshot: Snapshot, result: Result) -> Iterator[Problem]:
    for key, observed in _sent(snapshot, result):
        if observed.health.failure:
            yield provider_error(observed, snapshot.at)
        if observed.terminating and observed.kind.kind == "ProviderConfig":
            # Its finalizer holds for as long as anything uses it, which is for ever.
            message = f"ProviderConfig {observed.name} ({key}) was deleted while it is in use"
            fix = "remove its finalizer, and it will be made again"
            yield snapshot.at.warning(Reason.WAITING, message, fix)


def _sent(snapshot: Snapshot, result: Result) -> Iterator[tuple[Key, Observed]]:
    for key, observed in snapshot.observed.items():
        if key in result.resources and not isinstance(key, PoolKey | ProbeKey):
            yield key, observed


def _is_ready(observed: Observed) -> bool:
    """Only managed resources have a Ready condition to wait for."""
    has_conditions = is_managed(observed) and observed.kind.kind != "ProviderConfig"
    return observed.healthy if has_conditions else not observed.terminating
