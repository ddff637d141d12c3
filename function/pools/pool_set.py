"""All the pools of one cluster: their resources, their devices and their status."""

from dataclasses import dataclass, field

from function.api.status import DepartedPool, Phase, PoolStatus
from function.clouds.cloud import AnyCloud
from function.core import names
from function.core.keys import Key, PoolKey, ProbeKey
from function.core.problems import At, Problem, Reason, listed
from function.core.result import Cause, Resource, Retirement
from function.core.snapshot import Snapshot
from function.dra.dialects.dialect import Entry
from function.dra.sites import Site, entries_of
from function.hardware.checks import machine_for
from function.pools import probe, progress, render, status
from function.pools.departed import Departed
from function.pools.model import Generation, Pool, Target
from function.pools.observe import Existing, History
from function.pools.references import References
from function.pools.render import Rendered
from function.pools.rollout import Action
from function.pools.steps import Step


@dataclass
class PoolSet:
    resources: list[Resource] = field(default_factory=list)
    probes: list[Resource] = field(default_factory=list)
    """Manifests for the workload cluster."""
    retirements: list[Retirement] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    status: list[PoolStatus] = field(default_factory=list)
    terminating: list[DepartedPool] = field(default_factory=list)
    orphaned: list[DepartedPool] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    readiness: dict[Key, bool] = field(default_factory=dict)
    undescribed: set[str] = field(default_factory=set)
    deadlines: list[float] = field(default_factory=list)
    protected: list[str] = field(default_factory=list)
    """The names of the pools whose deletion policy is Protect."""
    withheld: bool = False
    """A pool is waiting for something else to come or go."""


@dataclass
class PoolSetBuilder:
    """Turns each pool's Step into its part of a PoolSet."""

    snapshot: Snapshot
    cloud: AnyCloud
    target: Target
    references: References
    departed: Departed
    probe_image: str
    _set: PoolSet = field(default_factory=PoolSet)
    _rendered: list[Rendered] = field(default_factory=list)

    def add(self, step: Step) -> None:
        result, at = self._set, self._at(step.name)
        live = {generation.number: generation for generation in step.history.live}
        for number, pool in step.pools.items():
            self._add_generation(step, Generation(self.target, number, pool), live.get(number))
        # A detached generation stays for a reconcile more, at the least, and so do its devices.
        offered = {
            n: p for n, p in step.pools.items() if n not in step.retiring or not live[n].attached
        }
        sites = {number: self._site(step.name, pool) for number, pool in offered.items()}
        result.pools += offered.values()
        result.sites += sites.values()
        # A protected pool is still so between the deletion of one generation and the next.
        pools = [*step.staying.values(), *([step.situation.wanted] if step.situation else [])]
        if any(pool.deletion_policy == "Protect" for pool in pools):
            result.protected.append(step.name)
        result.problems += progress.problems_of(self.cloud, step, at)
        if step.staying or step.situation or not step.retiring:
            staying = [sites[number] for number in step.staying]
            result.status.append(status.pool_status(self.cloud, self.target, step, staying))
        if situation := step.situation:
            result.withheld |= not step.staying
            if situation.deadline and not situation.is_overdue:
                result.deadlines.append(situation.deadline)

    def add_leftovers(self, history: History) -> None:
        """The generations of a pool that are terminating, or have no readable record."""
        why = "it is being deleted already, by something other than this function"
        for old in history.terminating:
            if old.attached:
                self._set.retirements.append(Retirement(old.key, Cause.DELETED_ELSEWHERE, why))
            if "Delete" in old.observed.allowed:
                self.departed.add_terminating(
                    old, Cause.DELETED_ELSEWHERE if old.attached else None
                )
            else:
                generation = Generation(self.target, old.number, old.pool)
                supports = render.render(self.cloud, generation, old, {}).support_keys
                self.departed.add_orphan(old, supports)
        for key, observed in history.unreadable.items():
            if observed.terminating:
                self._set.retirements.append(Retirement(key, Cause.DELETED_ELSEWHERE, why))
            elif key not in self.snapshot.observed:
                message = f"{observed.kind.kind} {observed.name} has no readable {names.RECORD}"
                fix = "restore that annotation, or delete the resource"
                self._set.problems.append(self.snapshot.at.error(Reason.CANNOT_HOLD, message, fix))

    def finish(self) -> PoolSet:
        result, retiring = self._set, {item.key for item in self._set.retirements}
        staying = (r.key for r in result.resources if isinstance(r.key, PoolKey))
        result.terminating = self.departed.terminating
        result.orphaned = self.departed.orphaned(key for key in staying if key not in retiring)
        left_behind = {key for pool in result.orphaned for key in pool.left_with or ()}
        result.resources += render.supports_of(self._rendered, left_behind, self.snapshot.existing)
        return result

    def _at(self, name: str) -> At:
        return (self.snapshot.at / "spec" / "nodePools")[name]

    def _add_generation(self, step: Step, generation: Generation, live: Existing | None) -> None:
        result, key = self._set, generation.key
        rendered = render.render(self.cloud, generation, live, self.snapshot.existing)
        self._rendered.append(rendered)
        if rendered.pool is None:
            first = listed(sorted({support.body["kind"] for support in rendered.supports}))
            message = f"the pool will be made once these are ready: {first}"
            result.problems.append(
                self._at(step.name).notice(Reason.WAITING, message, "none is needed")
            )
            result.withheld = True
            return
        result.resources.append(rendered.pool)
        if live is None:
            return
        is_awaited = step.action is Action.WAIT_FOR_NODES and generation.pool.role == "Incoming"
        result.readiness[key] = live.phase(generation.pool) is Phase.READY and not is_awaited
        self._add_probe(step, generation, live)
        if generation.number in step.retiring:
            self._retire(live, rendered, *step.retiring[generation.number])

    def _add_probe(self, step: Step, generation: Generation, live: Existing) -> None:
        # There is nothing to count until the newest generation has been accepted by the cloud.
        newest = step.history.live[-1]
        worth_starting = newest.number == max(step.pools) and not newest.is_unconfirmed
        if not (probe.is_needed(self.cloud, generation.pool) and (live.probe or worth_starting)):
            return
        if manifest := probe.manifest(self.cloud, generation, live.observed, self.probe_image):
            self._set.probes.append(Resource(key := ProbeKey(generation.key), manifest))
            self._set.readiness[key] = True  # Its Object is kept unready on purpose.

    def _retire(self, live: Existing, rendered: Rendered, cause: Cause, why: str) -> None:
        cloud_name = self.cloud.cloud_name(Generation(self.target, live.number, live.pool))
        if rendered.is_orphan:
            if cause is not Cause.ORPHANED:
                why = f"{why}, but its managementPolicies lack Delete"
            cause, why = Cause.ORPHANED, f"{why}, so {cloud_name} runs on at the cloud"
            self.departed.add_orphan(live, rendered.support_keys)
        else:
            why = f"{why}, so {cloud_name} goes with its nodes"
            self.departed.add_terminating(live, cause)
        self._set.retirements.append(Retirement(live.key, cause, why, rendered.support_keys))

    def _site(self, name: str, pool: Pool) -> Site:
        taints, labels = self.cloud.node_taints(pool), self.cloud.node_labels(pool)
        return Site(pool.class_name, self._entries(pool), name, taints, labels)

    def _entries(self, pool: Pool) -> tuple[Entry, ...]:
        """The class's own, which are worked out already, unless the pool's nodes are older."""
        machine = machine_for(pool.cloud, pool.machine, pool.accelerator)
        current = self.references.inference_class(pool.class_name)
        entries = current.site.entries if current and current.site else ()
        same = [entry.spec for entry in entries] == pool.devices and entries[0].machine == machine
        return entries if same else entries_of(pool.class_name, pool.devices, machine)
