"""Take every pool of a cluster on a cloud one step: those with entries, then those without."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from function.api.base import DeletionPolicy
from function.api.function_input import Input
from function.api.inference_cluster import ClusterSpec, NodePool
from function.core import names
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.core.retention import Hold
from function.core.snapshot import Snapshot
from function.pools import removal, steps
from function.pools.departed import Departed
from function.pools.matching import Matching, match
from function.pools.memory import Memory
from function.pools.model import Pool, Target
from function.pools.observe import History
from function.pools.pool_set import PoolSet, PoolSetBuilder
from function.pools.removal import RemovedPool
from function.pools.resolve import Resolver
from function.pools.situation import Situation
from function.pools.steps import Step


@dataclass(frozen=True)
class Planner:
    snapshot: Snapshot
    spec: ClusterSpec
    broken: Mapping[str, str | None]
    """The entries that could not be read, each with its `previousName`."""
    settings: Input
    resolver: Resolver
    memory: Memory
    past: Mapping[str, History]

    def plan(self, *, xr_has_errors: bool) -> PoolSet:
        """`xr_has_errors` comes from the caller, because some errors are found only in the
        devices that these pools offer.
        """
        target, resolver = Target(self.snapshot.name, self.settings.namespace), self.resolver
        builder = PoolSetBuilder(
            self.snapshot,
            resolver.cloud,
            target,
            resolver.references,
            Departed(target, self.memory),
            self.settings.probe_image,
        )
        listed, problems = self._listed
        removed = list(self._removed_steps(listed, xr_has_errors))
        for step in (*listed, *(step for step, _ in removed)):
            builder.add(step)
        for history in self.past.values():
            builder.add_leftovers(history)
        pools = builder.finish()
        pools.problems += [
            *problems,
            *self._matching.problems,
            *filter(None, (p for _, p in removed)),
        ]
        pools.problems += self._looking_for_cluster()
        pools.problems += removal.check_delete_pools(
            self._matching, self._delete_pools, self.snapshot.at / "spec" / "deletePools"
        )
        return pools

    @property
    def _at(self) -> At:
        return self.snapshot.at / "spec" / "nodePools"

    @property
    def _delete_pools(self) -> Collection[str]:
        return self.spec.delete_pools or ()

    @property
    def _cluster_policy(self) -> DeletionPolicy | None:
        return self.spec.deletion_policy or self.settings.deletion_policy

    @cached_property
    def _matching(self) -> Matching:
        entries = {entry.name: entry.previous_name for entry in self.spec.node_pools or ()}
        return match(dict(sorted({**entries, **self.broken}.items())), self.past, self._at)

    @cached_property
    def _removed(self) -> list[RemovedPool]:
        return removal.removed_pools(self._matching, self._cluster_policy, self._delete_pools)

    @cached_property
    def _listed(self) -> tuple[list[Step], list[Problem]]:
        entries = {entry.name: entry for entry in self.spec.node_pools or ()}
        results = [
            self._listed_step(name, entries.get(name), history)
            for name, history in sorted(self._matching.by_name.items())
        ]
        return [step for step, _ in results], [p for _, problems in results for p in problems]

    def _listed_step(
        self, name: str, entry: NodePool | None, history: History
    ) -> tuple[Step, list[Problem]]:
        cloud = self.resolver.cloud
        if entry is None or name in self._matching.in_doubt:
            return steps.hold(cloud, name, history), []
        resolved = self.resolver.resolve(entry, history, self._at[name])
        policy, remembered = self._policy_of(entry), self._remembered(name, history)
        if resolved.pool is None or any(not o.terminating for o in history.unreadable.values()):
            # A held pool can still be protected, or have its protection lifted.
            step = steps.hold(cloud, name, history, **policy)
        else:
            situation = Situation(
                cloud,
                self.snapshot.name,
                history,
                resolved.pool.but(**policy),
                entry.replacement,
                resolved.misspelt_machine,
                self.snapshot.now,
            )
            waiting = [pool for pool in self._removed if history.id in pool.awaits]
            awaited = max((pool.nodes_for(resolved.pool) for pool in waiting), default=None)
            step = steps.advance(situation, awaited)
        step.pools = {n: _opted_in(pool).but(**remembered) for n, pool in step.pools.items()}
        return step, resolved.problems

    def _policy_of(self, entry: NodePool) -> Json:
        own = entry.deletion_policy
        return {"deletion_policy": own or self._cluster_policy, "has_own_policy": own is not None}

    def _remembered(self, name: str, history: History) -> Json:
        """What the record of a pool that has an entry says about its removal."""
        return {"removal": None, "newer_than_confirmation": self._is_newer(name, history)}

    def _is_newer(self, name: str, history: History) -> bool:
        """Whether `deletePools` has had this name since before the pool did."""
        same = [g.pool for g in history.live if g.pool.name == name]
        return name in self._delete_pools and (not same or same[-1].newer_than_confirmation)

    def _removed_steps(
        self, listed: Sequence[Step], xr_has_errors: bool
    ) -> Iterator[tuple[Step, Problem | None]]:
        lacking = [step.history.id for step in listed if not _has_its_nodes(step)]
        for pool in self._removed:
            fate = pool.fate(xr_has_errors=xr_has_errors, lacking_nodes=lacking)
            is_newer = self._is_newer(pool.name, pool.history)
            step = pool.step(self.resolver.cloud, fate, newer_than_confirmation=is_newer)
            yield step, pool.problem(fate, self._at[pool.name]) if isinstance(fate, Hold) else None

    def _looking_for_cluster(self) -> Iterator[Problem]:
        facts, name = self.resolver.cloud.facts, self.snapshot.name
        found = any(g.observed.health.ready for h in self.past.values() for g in h.live)
        if (
            found
            or not self.spec.node_pools
            or facts.cluster_field in self.resolver.cluster.identity
        ):
            return
        message = (
            f"no cluster is named, so pools look for the provider's cluster resource labelled "
            f"{names.CLUSTER_LABEL}={name} in {self.settings.namespace}"
        )
        at = self.snapshot.at / "spec" / "cluster" / facts.source.lower() / facts.cluster_field
        yield at.notice(Reason.LOOKING_FOR_CLUSTER, message, "label it, or name it here")


def _opted_in(pool: Pool) -> Pool:
    """Setting a deletion policy makes a pool of release 0.1.0 respect PodDisruptionBudgets."""
    return pool.but(respects_disruption_budgets=True) if pool.deletion_policy else pool


def _has_its_nodes(step: Step) -> bool:
    return any(g.has_nodes(step.pools[g.number].starting_nodes) for g in step.history.live)
