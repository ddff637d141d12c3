"""The one module that decides what is deleted. Whatever it finds no cause to delete, it keeps.

Crossplane deletes every resource that a response leaves out, and has no way to say "leave this one
alone". So each observed resource of ours ends in exactly one of three ways:

- It is wanted, and is sent as its composer rendered it.
- It is deleted, with a Cause that becomes an Event.
- It is retained: sent as it last was. If that cannot be done the result is fatal, which makes
  Crossplane touch nothing.

A pool is deleted only on a Retirement. One that is being replaced gets that from the rollout's
table, and one whose entry has gone from `fate_of_removed`, below.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from function.core import names, ownership, policies
from function.core.keys import Key, ManifestKey, OrderKey, PoolKey, SupportKey
from function.core.objects import Json, Kind, identity
from function.core.problems import Problem, Reason
from function.core.result import Cause, Deletion, Resource, Result, Retirement
from function.core.snapshot import Observed, Snapshot


class Hold(Enum):
    """Why a pool runs on although its entry has left `nodePools`."""

    RENAME_IN_ERROR = auto()
    PROTECTED = auto()
    NEVER_LISTED = auto()
    FIELD_VANISHED = auto()
    XR_HAS_ERRORS = auto()
    NEW_POOLS_LACK_NODES = auto()


def fate_of_removed(policy: str | None, doubts: Collection[Hold], confirmed: bool) -> Cause | Hold:
    """What happens to a pool with no entry. `confirmed` says that `deletePools` names it."""
    if Hold.RENAME_IN_ERROR in doubts:
        return Hold.RENAME_IN_ERROR
    if policy == "Orphan":
        return Cause.ORPHANED
    if confirmed:
        return Cause.CONFIRMED
    if policy == "Protect":
        return Hold.PROTECTED
    if policy == "Delete":
        return Hold.NEVER_LISTED if Hold.NEVER_LISTED in doubts else Cause.REMOVED
    return next((hold for hold in Hold if hold in doubts), Cause.REMOVED)


@dataclass(frozen=True, slots=True)
class PoolKinds:
    """What retention must know of node pools, which are rendered above it."""

    kinds: Collection[Kind]
    from_record: Callable[[Snapshot, PoolKey], Resource | None]


def retain(snapshot: Snapshot, result: Result, pools: PoolKinds) -> Result:
    """Turn the result's Intent into the resources to send and the deletions that follow."""
    if result.fatal:
        return result
    decision = _Decision(snapshot, result)
    decision.retire_pools()
    decision.admit()
    decision.delete_unwanted()
    retained = {key: _as_it_last_was(snapshot, key, pools) for key in decision.undecided()}
    lost = [_cannot_keep(snapshot, key) for key, body in retained.items() if body is None]
    if lost := lost + list(_strangers_pools(snapshot, decision.ours, pools)):
        return replace(result, fatal=True, problems=(*lost, *result.problems))
    kept = decision.reattached() | {key: body for key, body in retained.items() if body}
    sent = {key: ownership.stamped(snapshot, item) for key, item in decision.sent.items()}
    return replace(
        result,
        resources=kept | sent,
        retained=frozenset(kept),
        deletions=tuple(decision.deletions[key] for key in sorted(decision.deletions)),
        problems=(*result.problems, *decision.waits),
        withheld=result.withheld or bool(decision.waits),
        waiting=result.waiting or bool(decision.waits) or decision.is_clearing(),
    )


class _Decision:
    def __init__(self, snapshot: Snapshot, result: Result) -> None:
        self.snapshot, self.intent = snapshot, result.intent
        self.ours = {
            key: observed
            for key, observed in snapshot.observed.items()
            if ownership.is_ours(snapshot, key, result.namespace)
        }
        self.wanted = {resource.key: resource for resource in reversed(self.intent.wanted)}
        self.sent: dict[Key, Resource] = {}
        self.deletions: dict[Key, Deletion] = {}
        self.waits: list[Problem] = []

    def undecided(self) -> list[Key]:
        return [key for key in self.ours if key not in self.sent and key not in self.deletions]

    def is_clearing(self) -> bool:
        """Whether anything of ours has been deleted and is not gone yet."""
        return bool(self.deletions) or any(old.terminating for old in self.snapshot.unreferenced)

    def retire_pools(self) -> None:
        for retirement in filter(self._can_retire, self.intent.retirements):
            self.wanted.pop(retirement.key, None)
            self._delete(retirement.key, retirement.cause, retirement.explanation)

    def _can_retire(self, retirement: Retirement) -> bool:
        """Crossplane deletes only what the XR refers to, and applies nothing to it first. So a
        pool stays wanted until it is observed with the policies that it is to be deleted under.
        """
        if not (observed := self.ours.get(retirement.key)):
            return False
        if observed.terminating:
            return True
        spec = self.wanted[retirement.key].body["spec"]
        if "Delete" in policies.allowed_by(spec.get("managementPolicies")):
            return "Delete" in observed.allowed
        left_running = [observed, *filter(None, map(self.ours.get, retirement.supports))]
        return not any("Delete" in item.allowed for item in left_running)

    def admit(self) -> None:
        """Send what is wanted, unless an older object of its name has to go first."""
        leftovers = {(o.kind, o.name, o.namespace): o for o in self.snapshot.unreferenced}
        for key, resource in self.wanted.items():
            observed, leftover = self.ours.get(key), leftovers.get(identity(resource.body))
            if observed and self._is_undescribed(observed):
                continue
            if observed and _is_outdated(observed, resource):
                # Editing it would fail, and then deleting it would hang.
                self._delete(key, Cause.RECREATED, "its spec is immutable, so it is made again")
                self._wait_for(observed)
            elif leftover and (leftover.terminating or _is_outdated(leftover, resource)):
                self._wait_for(leftover)
            else:
                self.sent[key] = resource
        for user in list(self.sent.values()):
            for used in filter(self.sent.__contains__, user.needs):
                usage = ownership.teardown_order(self.snapshot, user, used, self.sent[used].body)
                self.sent[usage.key] = usage

    def delete_unwanted(self) -> None:
        """Users first, then the Usages that ordered them, and supports once all that is gone."""
        for key in filter(self._is_withdrawn, self.undecided()):
            if isinstance(key, ManifestKey):
                self._delete(key, Cause.WITHDRAWN, "no pool, class or claim asks for it any more")
            else:
                self._delete(key, Cause.UNUSED, "nothing needs it any more")
        undecided = self.undecided()
        usages = [key for key in undecided if isinstance(key, OrderKey)]
        supports = {key for key in undecided if self._is_known_support(key)}
        kept = set(undecided) - supports - set(usages)
        # What is kept was not rendered, so it may need any support.
        staying = kept | supports if kept else set()
        unused = [key for key in usages if key.user not in staying]
        for key in unused or (() if kept or self.is_clearing() else supports):
            self._delete(key, Cause.UNUSED, "nothing needs it any more")

    def _is_withdrawn(self, key: Key) -> bool:
        in_error = isinstance(key, ManifestKey) and (key.category, key.name) in self.intent.in_error
        complete = key.category in self.intent.complete and not isinstance(key, PoolKey)
        return complete and not in_error and not self._is_undescribed(self.ours[key])

    def _is_known_support(self, key: Key) -> bool:
        return isinstance(key, SupportKey) and self.ours[key].kind in self.intent.support_kinds

    def _is_undescribed(self, observed: Observed) -> bool:
        rendered_for = observed.annotations.get(names.RENDERED_FOR, "")
        return not self.intent.undescribed_pools.isdisjoint(rendered_for.split(","))

    def reattached(self) -> dict[Key, Json]:
        """Detached objects that nothing wants, as they last were. Sending one puts it back among
        the XR's references, so that the next reconcile can decide on it.
        """
        if not references_were_lost(self.snapshot):
            return {}
        return {
            key: body
            for key, old in self.snapshot.detached.items()
            if key and key not in self.sent and key not in self.snapshot.observed
            if (body := ownership.last_applied(old))
        }

    def _delete(self, key: Key, cause: Cause, explanation: str) -> None:
        self.deletions[key] = Deletion(key, cause, explanation)

    def _wait_for(self, old: Observed) -> None:
        message = f"{old.kind.kind} {old.name} will be made again once the old one is gone"
        fix = "none, unless this lasts: then see why that object is not being deleted"
        self.waits.append(self.snapshot.at.notice(Reason.WAITING, message, fix))


def references_were_lost(snapshot: Snapshot) -> bool:
    """Whether objects are detached in earnest. A stale cache can make one look so for a moment
    after its deletion, so it takes a detached pool, or an XR that refers to nothing.
    """
    return any(isinstance(key, PoolKey) or not snapshot.observed for key in snapshot.detached)


def _is_outdated(old: Observed, wanted: Resource) -> bool:
    return bool(wanted.immutable) and old.annotations.get(names.SPEC_DIGEST) != wanted.immutable


def _as_it_last_was(snapshot: Snapshot, key: Key, pools: PoolKinds) -> Json | None:
    if not isinstance(key, PoolKey):
        return ownership.last_applied(snapshot.observed[key])
    resource = pools.from_record(snapshot, key)
    return ownership.stamped(snapshot, resource) if resource else None


def _cannot_keep(snapshot: Snapshot, key: Key) -> Problem:
    if isinstance(key, PoolKey):
        why = f"has no {names.RECORD} annotation that this version can read"
        fix = "upgrade, or restore it: gpupools render prints it, given the pool's last manifests"
        return _frozen_by(snapshot, key, why, fix)
    return _frozen_by(snapshot, key, "cannot be sent as it was", "delete it, and it will be remade")


def _strangers_pools(
    snapshot: Snapshot, ours: Collection[Key], pools: PoolKinds
) -> Iterator[Problem]:
    """A pool, or a whole cluster, that another Composition made for this XR would be lost too.
    Any other stranger is a later step's, and that step answers for it.
    """
    for key, observed in snapshot.observed.items():
        has_nodes = observed.kind in pools.kinds or observed.kind.group.endswith(names.DOMAIN)
        if has_nodes and key not in ours and key not in snapshot.earlier_steps:
            why = "was not made by this function, and Crossplane would delete it"
            fix = "move the step that composes it before this one, or use a new InferenceCluster"
            yield _frozen_by(snapshot, key, why, fix)


def _frozen_by(snapshot: Snapshot, key: Key, why: str, fix: str) -> Problem:
    observed = snapshot.observed[key]
    message = f"{observed.kind.kind} {observed.name} ({key}) {why}, so nothing was changed"
    return snapshot.at.error(Reason.CANNOT_HOLD, message, fix)
