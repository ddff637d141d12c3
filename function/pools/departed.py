"""Generations that the XR has let go of. They are billed all the same, so status lists them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from function.api.status import DepartedPool
from function.clouds import CLOUDS
from function.core import limits
from function.core.keys import PoolKey
from function.core.problems import one_line
from function.core.result import Cause
from function.pools.memory import Memory
from function.pools.model import Generation, Target
from function.pools.observe import Existing


@dataclass
class Departed:
    target: Target
    memory: Memory
    _terminating: list[DepartedPool] = field(default_factory=list)
    _orphaned: list[DepartedPool] = field(default_factory=list)

    def add_terminating(self, generation: Existing, cause: Cause | None) -> None:
        """With no cause, it was let go in an earlier reconcile."""
        earlier = (p.reason for p in self.memory.terminating if _key(p) == generation.key)
        reason = next(earlier, None) or (cause and cause.value)
        error = one_line(generation.observed.health.failure) or None
        self._terminating.append(self._entry(generation, reason=reason, error=error))

    def add_orphan(self, generation: Existing, supports: Iterable[str]) -> None:
        left_with = sorted(map(str, supports)) or None
        self._orphaned.append(self._entry(generation, left_with=left_with))

    @property
    def terminating(self) -> list[DepartedPool]:
        return sorted(self._terminating, key=_key)

    def orphaned(self, staying: Iterable[PoolKey]) -> list[DepartedPool]:
        """Oldest first. One whose entry came back in time is in `staying`, and no orphan."""
        pools, staying = (
            {_key(p): p for p in (*self.memory.orphaned, *self._orphaned)},
            set(staying),
        )
        return [pool for key, pool in pools.items() if key not in staying][-limits.STATUS_ORPHANS :]

    def _entry(self, live: Existing, **fields: object) -> DepartedPool:
        cloud_name = CLOUDS[live.pool.cloud].cloud_name(
            Generation(self.target, live.number, live.pool)
        )
        entry = DepartedPool(name=live.pool.name, id=live.pool.id, generation=live.number)
        return entry.model_copy(update=fields | {"cloud_name": cloud_name})


def _key(pool: DepartedPool) -> PoolKey:
    return PoolKey(pool.id, pool.generation)
