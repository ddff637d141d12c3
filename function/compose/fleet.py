"""All the pools of a cluster on a cloud: their resources, their devices and their status."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from function import names
from function.api.inference_cluster import NodePool
from function.clouds.pool import Generation, Pool, Target
from function.compose import pool_status
from function.compose.generations import Phase, Step, Stepper
from function.compose.history import History
from function.compose.pools import Resolver
from function.dra.dialects.dialect import Entry
from function.dra.sites import Site, entries_of
from function.hardware.checks import machine_for
from function.plan import Json, Resource, Snapshot
from function.problems import At, Problem, Reason, listed


@dataclass
class Fleet:
    resources: list[Resource] = field(default_factory=list)
    released: set[str] = field(default_factory=set)
    pools: list[Pool] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    status: list[Json] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    undescribed: set[str] = field(default_factory=set)
    withheld: bool = False
    """A pool is waiting for something else to come or go."""


@dataclass
class FleetBuilder:
    snapshot: Snapshot
    target: Target
    resolver: Resolver
    past: dict[str, History]
    fleet: Fleet = field(default_factory=Fleet)

    def build(self, entries: list[NodePool], broken: frozenset[str]) -> Fleet:
        pools = {entry.name: entry for entry in entries}
        for name in sorted(pools.keys() | broken):
            self._add(name, pools.get(name))
        self.fleet.released |= {
            key
            for key in self.snapshot.observed
            if (identity := names.parse_pool_key(key)) and identity[0] not in {*pools, *broken}
        }
        if entries and not any(g.observed.ready for h in self.past.values() for g in h.live):
            self.fleet.problems += self._looking_for_cluster()
        return self.fleet

    def _add(self, name: str, entry: NodePool | None) -> None:
        history = self.past.get(name) or History([], [], 1)
        at, cloud = (self.snapshot.at / "spec" / "nodePools")[name], self.resolver.cloud
        wanted = None
        if entry:
            resolved = self.resolver.resolve(entry, [live.pool for live in history.live], at)
            self.fleet.problems += resolved.problems
            wanted = resolved.pool
        if entry and wanted and self._has_records(name, history):
            step = Stepper(self.target.name, cloud, wanted, entry.replacement, history).step()
            self._apply(name, step, history, at)
            pools = step.render or {step.number: wanted}
        else:  # The guard holds what exists.
            pools = {live.number: live.pool for live in history.live}
            number = min(pools, default=history.next_number)
            step = Step(Phase.HELD if pools else Phase.BLOCKED, number)
        generations = [Generation(self.target, number, pool) for number, pool in pools.items()]
        sites = [self._site(generation.pool) for generation in generations]
        self.fleet.pools += pools.values()
        self.fleet.sites += sites
        self.fleet.status.append(
            pool_status.managed(name, step, generations, history, sites, cloud)
        )

    def _has_records(self, name: str, history: History) -> bool:
        """Without its record we cannot tell what an edit would do to a pool."""
        return self.snapshot.observed_generations(name) <= {live.number for live in history.live}

    def _apply(self, name: str, step: Step, history: History, at: At) -> None:
        fleet = self.fleet
        fleet.released |= {names.pool_key(name, number) for number in step.release}
        for number, pool in step.render.items():
            generation = Generation(self.target, number, pool, number > min(step.render))
            resources = self.resolver.cloud.render(generation, self.snapshot.observed)
            fleet.resources += resources
            if all(resource.key != generation.key for resource in resources):
                first = listed(sorted({resource.body["kind"] for resource in resources}))
                message = f"the pool will be made once these are ready: {first}"
                fleet.problems.append(at.notice(Reason.WAITING, message, "none is needed"))
                fleet.withheld = True
        fleet.withheld |= not step.render
        fleet.problems += pool_status.progress(step, history, at)

    def _site(self, pool: Pool) -> Site:
        cloud = self.resolver.cloud
        taints, labels = cloud.node_taints(pool), cloud.node_labels(pool)
        return Site(pool.class_name, self._entries(pool), pool.name, taints, labels)

    def _entries(self, pool: Pool) -> tuple[Entry, ...]:
        """The class's own, which are worked out already, unless the pool's nodes are older."""
        machine = machine_for(pool.cloud, pool.machine, pool.accelerator)
        current = self.resolver.references.inference_class(pool.class_name)
        entries = current.site.entries if current and current.site else ()
        same = [entry.spec for entry in entries] == pool.devices and entries[0].machine == machine
        return entries if same else entries_of(pool.class_name, pool.devices, machine)

    def _looking_for_cluster(self) -> Iterator[Problem]:
        cloud, target = self.resolver.cloud, self.target
        if cloud.cluster_field not in self.resolver.cluster.identity:
            message = (
                f"no cluster is named, so pools look for the provider's cluster resource labelled "
                f"{names.CLUSTER_LABEL}={target.name} in {target.namespace}"
            )
            at = self.snapshot.at / "spec" / "cluster" / cloud.source.lower() / cloud.cluster_field
            yield at.notice(Reason.LOOKING_FOR_CLUSTER, message, "label it, or name it here")
