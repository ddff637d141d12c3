"""One step in the life of a pool, as a pure function of what exists and what is wanted.

- A pool has two generations at most: the one that serves, and its successor.
- An edit to the recipe never reaches a generation that exists.
- A generation is released only when its successor has its nodes, when the edit that made it is
  undone, or when the user chose DeleteFirst.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from function import names
from function.api.inference_cluster import Replacement
from function.clouds.cloud import Cloud
from function.clouds.pool import Pool
from function.compose.history import History, Live
from function.problems import quoted


class Phase(StrEnum):
    PROVISIONING = "Provisioning"
    READY = "Ready"
    FAILING = "Failing"
    AWAITING_APPROVAL = "AwaitingApproval"
    REPLACING = "Replacing"
    HELD = "Held"
    BLOCKED = "Blocked"
    UNMANAGED = "Unmanaged"


@dataclass(frozen=True, slots=True)
class Step:
    phase: Phase
    number: int
    """The generation that serves or, if none does, the one that will."""
    render: dict[int, Pool] = field(default_factory=dict)
    release: tuple[int, ...] = ()
    changes: tuple[str, ...] = ()
    token: str = ""


def differences(old: Pool, new: Pool) -> tuple[str, ...]:
    before, after = old.recipe, new.recipe
    return tuple(
        f"{name}: {quoted(before.get(name))} -> {quoted(after.get(name))}"
        for name in sorted(before | after)
        if before.get(name) != after.get(name)
    )


def token(cluster: str, old: Live, new: Pool) -> str:
    """Approves one change to one generation, so a forgotten token approves nothing later."""
    return "replace-" + names.digest(cluster, new.name, old.number, old.pool.recipe, new.recipe)


@dataclass(frozen=True, slots=True)
class Stepper:
    cluster: str
    cloud: Cloud
    wanted: Pool
    rules: Replacement
    history: History

    def step(self) -> Step:
        live = self.history.live
        # One that is dying is still observed if Crossplane's deletions were interrupted.
        if all(generation.observed.terminating for generation in live):
            return self._create(dying=tuple(generation.number for generation in live))
        if len(live) == 1:
            return self._edit(live[0])
        return self._hand_over(live[0], live[-1])

    def _create(self, dying: tuple[int, ...]) -> Step:
        number, leaving = self.history.next_number, len(self.history.leaving) + len(dying)
        if leaving > (0 if self.rules.policy == "DeleteFirst" else 1):
            return Step(Phase.REPLACING, number, release=dying)
        return Step(Phase.PROVISIONING, number, {number: self.wanted}, dying)

    def _edit(self, current: Live) -> Step:
        if not (changes := differences(current.pool, self.wanted)):
            return self._keep(current)
        if not self._may_replace(current):
            return self._ask(current)
        successor = self.history.next_number
        if self.rules.policy == "DeleteFirst":
            return Step(Phase.REPLACING, successor, release=(current.number,), changes=changes)
        render = {current.number: self._edited(current)}
        if not self.history.leaving:
            size = self.cloud.nodes(current.observed)
            inherited = current.pool.starting_nodes if size is None else size
            render[successor] = self.wanted.model_copy(update={"inherited_nodes": inherited})
        return Step(Phase.REPLACING, current.number, render, changes=changes)

    def _hand_over(self, old: Live, new: Live) -> Step:
        changes = differences(old.pool, self.wanted)
        if new.observed.terminating or not (changes or old.observed.terminating):
            return self._leave(old, without=new)
        on_course = not differences(new.pool, self.wanted)
        deletes_first = on_course and self.rules.policy == "DeleteFirst"
        if old.observed.terminating or deletes_first or self._has_taken_over(old, new):
            return self._leave(new, without=old)
        if not on_course and self._may_replace(old):
            return self._leave(old, without=new)
        step = Step(Phase.REPLACING, old.number, changes=changes) if on_course else self._ask(old)
        return replace(step, render={g.number: self._edited(g) for g in (old, new)})

    def _has_taken_over(self, old: Live, new: Live) -> bool:
        successor, size = self._edited(new), self.cloud.nodes(old.observed)
        needed = successor.starting_nodes
        if size:  # An autoscaler may have shrunk both since the successor was made.
            needed = min(needed, size)
        return new.observed.healthy and (self.cloud.ready_nodes(new.observed) or 0) >= needed

    def _may_replace(self, old: Live) -> bool:
        approved = self.rules.approve == token(self.cluster, old, self.wanted)
        return approved or self.rules.policy != "Manual"

    def _edited(self, generation: Live) -> Pool:
        """The generation with every edit that it can take in place."""
        pool = generation.pool
        if differences(pool, self.wanted):
            return pool.with_edits_of(self.wanted)
        decided = {"fabric_devices": pool.fabric_devices, "inherited_nodes": pool.inherited_nodes}
        return self.wanted.model_copy(update=decided)

    def _keep(self, current: Live) -> Step:
        phase = Phase.READY if current.observed.healthy else Phase.PROVISIONING
        phase = Phase.FAILING if current.observed.failure else phase
        return Step(phase, current.number, {current.number: self._edited(current)})

    def _ask(self, current: Live) -> Step:
        return replace(
            self._keep(current),
            phase=Phase.AWAITING_APPROVAL,
            changes=differences(current.pool, self.wanted),
            token=token(self.cluster, current, self.wanted),
        )

    def _leave(self, staying: Live, without: Live) -> Step:
        changes = differences(staying.pool, self.wanted)
        step = replace(self._keep(staying), release=(without.number,), changes=changes)
        return replace(step, phase=Phase.REPLACING) if changes else step
