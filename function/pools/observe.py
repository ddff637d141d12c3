"""What exists of each pool, and what is really known of its nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import ValidationError

from function.api.status import Phase, PoolStatus
from function.clouds import CLOUDS, POOL_KINDS
from function.clouds.cloud import Report, State
from function.core import keys, names
from function.core.keys import PoolKey, ProbeKey
from function.core.result import Cause
from function.core.snapshot import Observed, Snapshot
from function.pools import record
from function.pools.memory import Memory
from function.pools.model import Pool
from function.pools.probe import Count, count_from
from function.pools.record import Record


@dataclass(frozen=True, slots=True)
class Existing:
    """A generation whose managed resource exists."""

    key: PoolKey
    record: Record
    observed: Observed
    report: Report
    probe: Observed | None
    attached: bool
    """The XR refers to it."""

    @property
    def number(self) -> int:
        return self.key.generation

    @property
    def pool(self) -> Pool:
        """As it was last rendered."""
        return self.record.pool

    @property
    def count(self) -> Count | None:
        """The best evidence of its nodes that there is. A reported size is none."""
        if (ready := self.report.ready_nodes) is not None:
            return Count(ready, ready)
        return count_from(self.probe)

    @property
    def probe_failure(self) -> str:
        return self.probe.health.failure if self.probe else ""

    @property
    def failure(self) -> str:
        return self.observed.health.failure or self.report.fault

    @property
    def is_unconfirmed(self) -> bool:
        """The provider is failing, and does not say whether the pool exists."""
        return bool(self.observed.health.failure) and not self.observed.health.ready

    @property
    def is_refused(self) -> bool:
        """The cloud has turned its creation down, so it has no nodes."""
        return self.observed.health.operation_failed and not self.observed.health.ready

    @property
    def is_healthy(self) -> bool:
        return self.observed.healthy and self.report.state is State.UNREMARKABLE

    @property
    def size(self) -> int | None:
        """The most nodes that anything says it has, or is meant to have."""
        registered = self.count.registered if self.count else None
        sizes = (self.report.size, self.report.target, registered)
        return max((size for size in sizes if size is not None), default=None)

    @property
    def nodes_at_most(self) -> int | None:
        """A count or, without one, what it is known not to exceed."""
        if self.count:  # A probe whose pod cannot start says nothing against the node.
            return self.count.registered
        size, active = self.report.size, self.report.active_nodes
        return active if size is None or active is not None else size + self.report.rounding

    def has_nodes(self, needed: int) -> bool:
        return self.is_healthy and (self.count.ready if self.count else 0) >= needed

    def expected_nodes(self, pool: Pool) -> int:
        """Its minimum or, while it is unproven, all that it was asked to start with."""
        asked = pool.starting_nodes if self.size is None else min(self.size, pool.starting_nodes)
        return max(pool.min_nodes, asked if pool.unproven else 0)

    def phase(self, pool: Pool) -> Phase:
        """How this generation is doing, when it is to be `pool`."""
        state, nodes = self.report.state, self.nodes_at_most
        if self.observed.health.failure or state is State.FAILED:
            return Phase.FAILING
        if not self.observed.health.ready or state is State.CREATING:
            return Phase.PROVISIONING
        if state is State.DEGRADED or (nodes is not None and nodes < self.expected_nodes(pool)):
            return Phase.DEGRADED
        awaits_count = pool.unproven and not self.count and not self.probe_failure
        return Phase.PROVISIONING if awaits_count else Phase.READY


@dataclass
class History:
    """All that is known of one pool. Its lists are oldest first."""

    id: str
    live: list[Existing] = field(default_factory=list)
    terminating: list[Existing] = field(default_factory=list)
    unreadable: dict[PoolKey, Observed] = field(default_factory=dict)
    last_status: PoolStatus | None = None
    orphaned: list[int] = field(default_factory=list)
    was_removed: bool = False
    """What is terminating went with its entry, so a new pool of its name takes over nothing."""

    @property
    def sizes_before(self) -> list[int]:
        """What is known of the size of a pool that was deleted first, or by hand."""
        last = self.last_status
        sizes = [] if self.was_removed else [generation.size for generation in self.terminating]
        sizes += [last.observed_nodes] if last else []
        sizes += [last.replacement.needed_nodes] if last and last.replacement else []
        return [size for size in sizes if size is not None]

    @property
    def previous_name(self) -> str | None:
        """The `previousName` that its entry had when it was last acted on."""
        if generations := self.live or self.terminating:
            return generations[-1].pool.previous_name
        return self.last_status.previous_name if self.last_status else None

    @property
    def names(self) -> list[str]:
        """What the pool is called, latest last. Two differ only if a rename was interrupted."""
        if self.live:
            return [generation.pool.name for generation in self.live]
        if self.last_status:
            return [self.last_status.name]
        if self.terminating:
            return [self.terminating[-1].pool.name]
        return [self.id] if self.unreadable else []

    @property
    def next_number(self) -> int:
        """No number is used twice while its cloud pool may exist, since that would adopt it."""
        used = [g.number for g in (*self.live, *self.terminating)] + self.orphaned
        used += [key.generation for key in self.unreadable]
        last = self.last_status
        announced = (last.generation, last.next_generation) if last else ()
        return max([max(used, default=0) + 1, *(n for n in announced if n and n < 10**8)])


def histories(snapshot: Snapshot, memory: Memory) -> dict[str, History]:
    """By id."""
    found = {pool_id: History(pool_id, last_status=last) for pool_id, last in memory.pools.items()}
    for key, observed in sorted(_pool_objects(snapshot), key=lambda item: item[0].generation):
        history = found.setdefault(key.pool_id, History(key.pool_id))
        if not (generation := existing(snapshot, key, observed)):
            history.unreadable[key] = observed
        else:
            (history.terminating if observed.terminating else history.live).append(generation)
    for orphan in memory.orphaned:
        found.setdefault(orphan.id, History(orphan.id)).orphaned.append(orphan.generation)
    for old in memory.terminating:
        if old.reason in (Cause.REMOVED, Cause.CONFIRMED) and old.id in found:
            found[old.id].was_removed = True
    return dict(sorted(found.items()))


def existing(snapshot: Snapshot, key: PoolKey, observed: Observed) -> Existing | None:
    """None if it has no record that this version can render from."""
    stored = record.read(observed.annotations.get(names.RECORD, ""))
    if not (stored and stored.pool.id == key.pool_id and (cloud := CLOUDS.get(stored.pool.cloud))):
        return None
    try:
        cloud.settings_of(stored.pool)
    except ValidationError:
        return None
    probe, attached = snapshot.observed.get(ProbeKey(key)), snapshot.observed.get(key) is observed
    return Existing(key, stored, observed, cloud.report(observed), probe, attached)


def _pool_objects(snapshot: Snapshot) -> Iterator[tuple[PoolKey, Observed]]:
    yield from ((key, item) for key, item in snapshot.observed.items() if isinstance(key, PoolKey))
    for item in snapshot.unreferenced:
        labels = (item.labels.get(name, "") for name in (names.POOL_LABEL, names.GENERATION_LABEL))
        key = item.key or keys.parse("/".join(("pool", *labels)))
        if item.kind in POOL_KINDS and isinstance(key, PoolKey) and key not in snapshot.observed:
            yield key, item
