"""What exists of each pool: its generations, and those on their way out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from function import names
from function.clouds.pool import Pool
from function.compose.lifecycle import lingering
from function.plan import Json, Observed, Snapshot
from function.problems import At, Problem, Reason, quoted


@dataclass(frozen=True, slots=True)
class Live:
    number: int
    pool: Pool
    observed: Observed


@dataclass(frozen=True, slots=True)
class History:
    live: Sequence[Live]
    """Oldest first."""
    leaving: Sequence[int]
    """Released, and not yet deleted by the cloud."""
    announced: int
    """The highest that status last named: once nothing exists, only status remembers."""

    @property
    def next_number(self) -> int:
        used = [*self.leaving, *(generation.number for generation in self.live)]
        return max(self.announced, max(used, default=0) + 1)


def histories(snapshot: Snapshot) -> dict[str, History]:
    live: dict[str, list[Live]] = defaultdict(list)
    leaving: dict[str, list[int]] = defaultdict(list)
    for name, number, observed, attached in _pool_objects(snapshot):
        if observed.terminating and not attached:
            leaving[name].append(number)
        elif (pool := Pool.recorded_on(observed)) and pool.name == name:
            live[name].append(Live(number, pool, observed))
    return {
        name: History(
            sorted(live[name], key=lambda generation: generation.number),
            leaving[name],
            snapshot.generations.get(name, 1),
        )
        for name in sorted({*live, *leaving, *snapshot.generations})
    }


def _pool_objects(snapshot: Snapshot) -> Iterator[tuple[str, int, Observed, bool]]:
    """Those the XR refers to, and those it does not: dying, or left by an XR that was restored."""
    for key, observed in snapshot.observed.items():
        if identity := names.parse_pool_key(key):
            yield *identity, observed, True
    for stray in lingering(snapshot):
        labels = (stray.labels.get(name, "") for name in (names.POOL_LABEL, names.GENERATION_LABEL))
        if identity := names.parse_pool_key("/".join(("pool", *labels))):
            yield *identity, stray, False


def moved(past: dict[str, History], source: str, identity: Json, at: At) -> Iterator[Problem]:
    """The XRD refuses these edits. A render, or an XR made again, could still carry one."""
    fix = "put it back; for another cluster, make another InferenceCluster"
    for pool in (live.pool for history in past.values() for live in history.live):
        if pool.cloud != source:
            message = f"the pools are on {pool.cloud}"
            yield (at / "source").error(Reason.IMMUTABLE_FIELD, message, fix)
            continue
        for name, value in pool.cluster.items():
            if identity.get(name) != value:
                message = f"the pools were made with {quoted(value)}"
                yield (at / source.lower() / name).error(Reason.IMMUTABLE_FIELD, message, fix)
