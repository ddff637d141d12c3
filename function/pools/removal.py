"""Pools whose entries have left `nodePools`: gather the facts that `retention` decides on."""

from collections.abc import Collection
from dataclasses import dataclass

from function.api.base import DeletionPolicy
from function.clouds.cloud import AnyCloud
from function.core.problems import At, Problem, Reason, listed
from function.core.result import Cause
from function.core.retention import Hold, fate_of_removed
from function.pools import steps
from function.pools.matching import Matching
from function.pools.model import Pool, Removal
from function.pools.observe import History
from function.pools.steps import Step

_SAFEST_FIRST: tuple[DeletionPolicy, ...] = ("Protect", "Orphan", "Delete")
_EXPLANATIONS = {
    Cause.REMOVED: "its entry was removed from nodePools",
    Cause.CONFIRMED: "its entry was removed, and deletePools names it",
    Cause.ORPHANED: "its entry was removed, and its deletion policy is Orphan",
}
_MESSAGES = {
    Hold.RENAME_IN_ERROR: "a rename that may be about it is in error",
    Hold.PROTECTED: "its deletion policy is Protect",
    Hold.NEVER_LISTED: "this InferenceCluster never listed it, so it may be an older copy",
    Hold.FIELD_VANISHED: "several pools vanished together with the whole nodePools field",
    Hold.XR_HAS_ERRORS: "this InferenceCluster has errors, so the edit may be a mistake",
    Hold.NEW_POOLS_LACK_NODES: "what was added in its place does not have its nodes yet",
}


@dataclass(frozen=True, slots=True)
class RemovedPool:
    name: str
    history: History
    policy: DeletionPolicy | None
    removal: Removal
    confirmed: bool
    rename_in_error: bool

    def fate(self, *, xr_has_errors: bool, lacking_nodes: Collection[str]) -> Cause | Hold:
        """`lacking_nodes` has the ids of the listed pools whose nodes have not been counted."""
        doubts = {
            Hold.RENAME_IN_ERROR: self.rename_in_error,
            Hold.NEVER_LISTED: self.removal.never_listed,
            Hold.FIELD_VANISHED: self.removal.field_vanished,
            Hold.XR_HAS_ERRORS: xr_has_errors,
            Hold.NEW_POOLS_LACK_NODES: any(i in lacking_nodes for i in self.removal.waits_for),
        }
        return fate_of_removed(self.policy, [h for h in doubts if doubts[h]], self.confirmed)

    @property
    def awaits(self) -> list[str]:
        """The ids of the pools that must be counted before this one can go."""
        fate = self.fate(xr_has_errors=False, lacking_nodes=self.removal.waits_for)
        return self.removal.waits_for if fate is Hold.NEW_POOLS_LACK_NODES else []

    def nodes_for(self, added: Pool) -> int:
        """How many an added pool needs. One of the same machine is this one under another name."""
        same = [g.size or 0 for g in self.history.live if g.pool.machine == added.machine]
        return added.clamp(max([added.node_count, *same]))

    def step(self, cloud: AnyCloud, fate: Cause | Hold, **fields: object) -> Step:
        is_counted = fate is Hold.NEW_POOLS_LACK_NODES and self.history.live[0].pool.autoscaled
        fields |= {"deletion_policy": self.policy, "removal": self.removal}
        fields["role"] = "Outgoing" if is_counted else None
        step = steps.hold(cloud, self.name, self.history, **fields)
        step.is_retained = isinstance(fate, Hold)
        if isinstance(fate, Cause):
            for generation in self.history.live:
                step.retire(generation, fate, _EXPLANATIONS[fate])
        return step

    def problem(self, hold: Hold, at: At) -> Problem:
        message = f"{self.name} has no entry, and runs on because {_MESSAGES[hold]}"
        fix = f"put its entry back, or delete it by adding {self.name} to spec.deletePools"
        if hold is Hold.RENAME_IN_ERROR:
            fix = "mend previousName"
        elif self.history.live[-1].pool.newer_than_confirmation:
            fix = f"{fix}. That name has been there since an earlier pool: take it out first"
        elif self.removal.waits_for:
            fix = f"{fix}. To rename it instead, undo this edit and make it with previousName"
        return at.warning(Reason.POOL_RETAINED, message, fix)


def removed_pools(
    matching: Matching, policy: DeletionPolicy | None, delete_pools: Collection[str]
) -> list[RemovedPool]:
    """`policy` is the cluster's."""
    removed = {name: history for name, history in matching.removed.items() if history.live}
    # Those that an earlier edit left waiting for good did not vanish with this one.
    vanishing = [history for history in removed.values() if not _needs_confirmation(history)]
    vanished = (
        {h.id for h in vanishing}
        if len(vanishing) + matching.lapsed > 1 and not matching.by_name
        else set()
    )
    added = _added(matching.by_name.values(), removed.values())
    listed_ids = {history.id for history in matching.by_name.values()}
    found = []
    for name, history in removed.items():
        newest = history.live[-1].pool
        before = _noticed_before(history) or Removal(never_listed=_was_never_listed(history))
        removal = before.but(
            field_vanished=before.field_vanished or history.id in vanished,
            waits_for=sorted(listed_ids & {*before.waits_for, *added}),
        )
        confirmed = name in delete_pools and not newest.newer_than_confirmation
        in_error = name in matching.in_doubt
        found.append(
            RemovedPool(name, history, _policy(history, policy), removal, confirmed, in_error)
        )
    return found


def _noticed_before(history: History) -> Removal | None:
    """Status has a copy, since the record that Crossplane shows us can be a reconcile behind."""
    copy = history.last_status.removal if history.last_status else None
    return history.live[-1].pool.removal or (Removal(**dict(copy)) if copy else None)


def _needs_confirmation(history: History) -> bool:
    """By status alone: it is written last, so it shows that the earlier edit was fully seen."""
    if not (history.last_status and (removal := history.last_status.removal)):
        return False
    protected = history.last_status.deletion_policy == "Protect"
    return protected or removal.never_listed or removal.field_vanished


def _was_never_listed(history: History) -> bool:
    """After `kubectl replace` status still lists the pool. After a restore nothing does."""
    return not history.last_status and not any(g.attached for g in history.live)


def _added(listed_pools: Collection[History], removed: Collection[History]) -> set[str]:
    """The ids of pools that do not exist yet, or that status did not list beside the removed."""
    has_status = any(history.last_status for history in removed)
    unmade = {h.id for h in listed_pools if not (h.live or h.sizes_before)}
    return unmade | {h.id for h in listed_pools if has_status and not h.last_status}


def _policy(history: History, of_cluster: DeletionPolicy | None) -> DeletionPolicy | None:
    """The stored policy. The cluster's can still make an inherited one safer, and never less so."""
    stored = {generation.pool.deletion_policy for generation in history.live}
    safest = next((policy for policy in _SAFEST_FIRST if policy in stored), None)
    is_final = history.live[-1].pool.has_own_policy or safest == "Orphan"
    return safest if is_final or of_cluster in (None, "Delete") else of_cluster


def check_delete_pools(matching: Matching, delete_pools: Collection[str], at: At) -> list[Problem]:
    """A name that is left in the list would confirm a later mistake."""
    problems = []
    if still_listed := [name for name in delete_pools if name in matching.by_name]:
        message = f"{listed(still_listed)} is in nodePools too, so it is not deleted"
        fix = "take its name out of deletePools, unless you are about to remove its entry"
        problems.append(at.warning(Reason.PROTECTION_LIFTED, message, fix))
    if unknown := [
        name for name in delete_pools if name not in matching.by_name | matching.removed
    ]:
        message, fix = f"there is no pool {listed(unknown)}", "take it out of deletePools"
        problems.append(at.notice(Reason.NO_EFFECT, message, fix))
    return problems
