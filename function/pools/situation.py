"""Where one pool stands: the facts that the rollout's table asks about."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from function.api.base import seconds
from function.api.inference_cluster import Replacement
from function.clouds.cloud import AnyCloud, State
from function.clouds.facts import CREATED_AT
from function.pools import changes
from function.pools.model import Pool
from function.pools.observe import Existing, History
from function.pools.probe import Count

_REPLACE, _DELETE, _DELETE_BOTH = "replace-", "delete-", "delete-both-"


@dataclass(frozen=True)
class Situation:
    cloud: AnyCloud
    cluster: str
    history: History
    wanted: Pool
    replacement: Replacement
    misspelt_machine: str
    """The known machine that the wanted one looks like a misspelling of, if any."""
    now: float

    # The generations.

    @cached_property
    def target(self) -> Existing | None:
        """The generation that has the wanted recipe."""
        return next((g for g in self.history.live if not self._differences(g)), None)

    @cached_property
    def outgoing(self) -> list[Existing]:
        return [generation for generation in self.history.live if generation is not self.target]

    @cached_property
    def spare(self) -> list[Existing]:
        """Successors that are no longer wanted, whose nodes an older generation makes up for."""
        live = self.history.live
        return [
            generation
            for index, generation in enumerate(live)
            if index and generation is not self.target
            if max(map(_nodes_of, live[:index]))
            >= min(_nodes_of(generation), self.wanted.max_nodes)
        ]

    @property
    def has_predecessor(self) -> bool:
        """Whether a generation made now would take over from one that exists, or that did."""
        last = self.history.last_status
        return bool(
            self.outgoing or (last and (last.replacement or last.observed_nodes is not None))
        )

    @cached_property
    def changes(self) -> tuple[str, ...]:
        return self._differences(self.outgoing[0]) if self.outgoing else ()

    def _differences(self, generation: Existing) -> tuple[str, ...]:
        return changes.differences(self.cloud, generation.pool, self.wanted)

    # How many nodes the successor needs.

    @cached_property
    def needed_nodes(self) -> int:
        """What the pool should have now, which for an autoscaled one is what it does have."""
        if not self.outgoing:
            return self.wanted.clamp(self._remembered_size())
        sizes = [_size_of(generation) for generation in self.outgoing]
        if self.target and any(generation.pool.spot for generation in self.outgoing):
            # A preempted pool cannot be told from one that was scaled down.
            sizes.append(self.target.pool.inherited_nodes or 0)
        return self.wanted.clamp(max(sizes))

    def _remembered_size(self) -> int:
        """The size of a pool that was deleted first, or by hand."""
        if not (last := self.history.last_status):
            return self.wanted.node_count
        sizes = [generation.size for generation in self.history.terminating]
        sizes += [last.observed_nodes, last.replacement.needed_nodes if last.replacement else None]
        return max((size for size in sizes if size is not None), default=self.wanted.node_count)

    @property
    def successor_count(self) -> Count | None:
        return self.target.count if self.target else None

    @property
    def uncounted(self) -> list[Existing]:
        """Outgoing generations that may have grown since their size was reported."""
        growing = [g for g in self.outgoing if g.pool.autoscaled and self.wanted.autoscaled]
        return [g for g in growing if not g.count and not g.is_refused]

    @property
    def deadline(self) -> float | None:
        """When the successor will have had long enough."""
        given = self.replacement.deadline
        allowed = seconds(given) if given else 60 * self.cloud.facts.deadline_minutes
        if self.target and self.outgoing:
            with suppress(ValueError):  # A rendered file has no creation time.
                created = datetime.fromisoformat(self.target.observed.text(CREATED_AT))
                return created.timestamp() + allowed
        return None

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and self.now >= self.deadline

    # Tokens.

    @cached_property
    def _digest(self) -> str:
        old = self.outgoing[0]
        return changes.digest(self.cloud, self.cluster, old.number, old.pool, self.wanted)

    @property
    def replace_token(self) -> str:
        return f"{_REPLACE}{self._digest}"

    @property
    def delete_token(self) -> str:
        """It says so if it deletes the successor too, so that it cannot come to mean more."""
        return f"{_DELETE_BOTH if self.successor_is_stuck else _DELETE}{self._digest}"

    @property
    def has_a_delete_token(self) -> bool:
        """Whether the entry has one, even for a generation that is gone."""
        return (self.replacement.approve or "").startswith(_DELETE)

    @property
    def deleting_first_is_risky(self) -> bool:
        new_machine = all(g.pool.machine != self.wanted.machine for g in self.outgoing)
        misspelt = bool(self.misspelt_machine) and new_machine
        return self.wanted.deletion_policy == "Protect" or misspelt

    # The table's conditions.

    @property
    def old_pool_must_go_first(self) -> bool:
        """Deleting first makes room, so it waits. Else one deletion under way is no obstacle."""
        deleting_first = self.replacement.policy == "DeleteFirst" or self.has_a_delete_token
        return len(self.history.terminating) > (0 if deleting_first else 1)

    @property
    def is_unapproved(self) -> bool:
        tokens = [f"{prefix}{self._digest}" for prefix in (_REPLACE, _DELETE, _DELETE_BOTH)]
        return self.replacement.policy == "Manual" and self.replacement.approve not in tokens

    @property
    def may_delete_first(self) -> bool:
        by_policy = self.replacement.policy == "DeleteFirst" and not self.deleting_first_is_risky
        return by_policy or self.replacement.approve == self.delete_token

    @property
    def needs_token_to_delete_first(self) -> bool:
        return self.replacement.policy == "DeleteFirst" and not self.may_delete_first

    @property
    def has_spare_successor(self) -> bool:
        return bool(self.spare)

    @property
    def edit_is_undone(self) -> bool:
        return self.target is self.history.live[0] and len(self.spare) == len(self.outgoing)

    @property
    def is_deleting_a_generation(self) -> bool:
        return bool(self.history.terminating)

    @property
    def successor_has_its_nodes(self) -> bool:
        return bool(self.target and self.target.has_nodes(self.needed_nodes) and not self.uncounted)

    @property
    def successor_is_stuck(self) -> bool:
        """It was made, and will not get its nodes even when there is room for them."""
        if not (self.target and self.target.observed.health.ready):
            return False
        count = self.successor_count
        is_short = count is not None and count.registered < self.needed_nodes
        gave_up = is_short and not self.cloud.facts.keeps_trying
        return gave_up or self.target.report.state is State.FAILED

    @property
    def may_start_again(self) -> bool:
        return self.may_delete_first and self.successor_is_stuck


def _size_of(generation: Existing) -> int:
    """How many nodes it has or is meant to have."""
    if not generation.pool.autoscaled or generation.size is None:
        return generation.pool.starting_nodes
    return generation.size


def _nodes_of(generation: Existing) -> int:
    """How many nodes deleting it would lose, as far as that is known."""
    if generation.count:
        return generation.count.registered
    return 0 if generation.is_refused else _size_of(generation)
