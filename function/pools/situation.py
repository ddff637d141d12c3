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

_DEFAULT_NODE_COUNT = 1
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
        """The generation that has the wanted recipe. A restore can leave two: then the fuller."""
        matching = [g for g in reversed(self.history.live) if not self._differences(g)]
        return max(matching, key=_nodes_of, default=None)

    @cached_property
    def outgoing(self) -> list[Existing]:
        return [generation for generation in self.history.live if generation is not self.target]

    @cached_property
    def unwanted_successors(self) -> list[Existing]:
        return [g for g in self.history.live[1:] if g is not self.target]

    @cached_property
    def spare(self) -> list[Existing]:
        """Those of the unwanted successors whose nodes an older generation makes up for."""
        return [g for g in self.unwanted_successors if self._is_made_up_for(g)]

    def _is_made_up_for(self, successor: Existing) -> bool:
        older = [g for g in self.history.live if g.number < successor.number]
        # Reported sizes may be compared only if nothing has ever shown the successor to have nodes.
        if successor.count or not successor.pool.unproven:
            older = [generation for generation in older if generation.count]
        at_stake = min(_nodes_of(successor), self.wanted.max_nodes)
        return max(map(_nodes_of, older), default=0) >= at_stake

    @property
    def is_handing_back(self) -> bool:
        """The target is no successor: the edit was undone, or there never was one."""
        return self.target is self.history.live[0] or not self.changes

    @property
    def has_predecessor(self) -> bool:
        """Whether a generation made now would take over from one that exists, or that did."""
        return bool(self.outgoing or self.history.sizes_before)

    @cached_property
    def changes(self) -> tuple[str, ...]:
        return self._differences(self.outgoing[0]) if self.outgoing else ()

    def _differences(self, generation: Existing) -> tuple[str, ...]:
        return changes.differences(self.cloud, generation.pool, self.wanted)

    # How many nodes the successor needs.

    @cached_property
    def needed_nodes(self) -> int:
        """What the pool should have now, which for an autoscaled one is what it does have."""
        sizes = [_size_of(generation) for generation in self.outgoing] or self.history.sizes_before
        if self.target:
            # One that was asked for nodes must show that its machine can be had.
            sizes.append(min(self.target.size or 0, 1))
            if self.outgoing[0].pool.spot:
                # A preempted pool cannot be told from one that was scaled down.
                sizes.append(self.target.pool.starting_nodes)
        return self.wanted.clamp(max(sizes))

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
        # One that is handed back to is old, and so overdue as soon as it is counted short.
        if self.target and self.outgoing and (self.target.count or not self.is_handing_back):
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
        """Filling in the cluster's name does not change it."""
        return self._digest_of(self.wanted.but(cluster=self.outgoing[0].pool.cluster))

    def _digest_of(self, wanted: Pool) -> str:
        old = self.outgoing[0]
        return changes.digest(self.cloud, self.cluster, old.number, old.pool, wanted)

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
        new_machine = self.outgoing[0].pool.machine != self.wanted.machine
        misspelt = bool(self.misspelt_machine) and new_machine
        return self.wanted.deletion_policy == "Protect" or misspelt

    @property
    def would_shrink(self) -> bool:
        return count_is_unchosen(self.outgoing[0], self.wanted)

    @property
    def _policy_deletes_first(self) -> bool:
        return self.replacement.policy == "DeleteFirst" and not self.is_handing_back

    # The table's conditions.

    @property
    def old_pool_must_go_first(self) -> bool:
        """Deleting first is meant to make room, so nothing may still be terminating. Otherwise
        a pool may be made while one generation is.
        """
        deleting_first = self.replacement.policy == "DeleteFirst" or self.has_a_delete_token
        return len(self.history.terminating) > (0 if deleting_first else 1)

    @property
    def is_unapproved(self) -> bool:
        tokens = [f"{prefix}{self._digest}" for prefix in (_REPLACE, _DELETE, _DELETE_BOTH)]
        tokens.append(f"{_REPLACE}{self._digest_of(self.wanted)}")  # As release 0.1.0 offered it.
        needs_token = self.replacement.policy == "Manual" or self.would_shrink
        return needs_token and bool(self.changes) and self.replacement.approve not in tokens

    @property
    def may_delete_first(self) -> bool:
        by_policy = self._policy_deletes_first and not self.deleting_first_is_risky
        return by_policy or self.replacement.approve == self.delete_token

    @property
    def needs_token_to_delete_first(self) -> bool:
        return self._policy_deletes_first and not self.may_delete_first

    @property
    def has_spare_successor(self) -> bool:
        return bool(self.spare)

    @property
    def successor_may_be_spare(self) -> bool:
        """An unwanted one has nodes, and a count that is on its way will decide."""
        live = self.history.live
        can_count = not live[-1].is_unconfirmed and not any(g.probe_failure for g in live)
        return bool(self.unwanted_successors) and can_count and not all(g.count for g in live)

    @property
    def edit_is_undone(self) -> bool:
        return self.spare == self.outgoing

    @property
    def is_deleting_a_generation(self) -> bool:
        return bool(self.history.terminating)

    @property
    def successor_has_its_nodes(self) -> bool:
        return bool(self.target and self.target.has_nodes(self.needed_nodes) and not self.uncounted)

    @property
    def successor_is_stuck(self) -> bool:
        """It was made, and will not get its nodes even when there is room for them."""
        if not (self.target and self.target.observed.health.ready) or self.is_handing_back:
            return False
        count = self.successor_count
        is_short = count is not None and count.registered < self.needed_nodes
        gave_up = is_short and not self.cloud.facts.keeps_trying
        return gave_up or self.target.report.state is State.FAILED

    @property
    def may_start_again(self) -> bool:
        return self.may_delete_first and self.successor_is_stuck


def count_is_unchosen(generation: Existing, wanted: Pool) -> bool:
    """Removing `maxNodeCount` makes `nodeCount` the size. If that is still the first size or the
    default, nobody may have meant the pool to shrink to it.
    """
    stored = generation.pool
    becomes_fixed = stored.autoscaled and not wanted.autoscaled and not generation.is_refused
    is_left_over = wanted.node_count in (stored.node_count, _DEFAULT_NODE_COUNT)
    return becomes_fixed and is_left_over and wanted.node_count < stored.max_nodes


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
