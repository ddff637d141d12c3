"""From what should exist to what is sent now: what must wait, stay, be replaced, or may go."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from function import names
from function.guard import is_ours
from function.plan import Json, Kind, Lookup, Observed, Plan, Resource, Snapshot, identity
from function.problems import Problem, Reason, one_line

USAGE = Kind("protection.crossplane.io/v1beta1", "Usage")
_OURS = "ours/"


def lookups_of_ours(snapshot: Snapshot, kinds: Iterable[Kind], namespace: str) -> dict[str, Lookup]:
    """What we drop leaves `observed` at once, and only this shows that it is not gone yet."""
    return {
        f"{_OURS}{kind.kind}.{kind.group}": Lookup(kind, "", snapshot.owner_label, namespace)
        for kind in kinds
    }


def lingering(snapshot: Snapshot) -> list[Observed]:
    """Objects of ours that exist, and that the XR no longer refers to."""
    return [
        item for key, found in snapshot.found.items() if key.startswith(_OURS) for item in found
    ]


@dataclass(frozen=True, slots=True)
class Intent:
    wanted: list[Resource]
    released_pools: frozenset[str] = frozenset()
    """A pool is never released merely for not being wanted."""
    kept: Collection[tuple[str, str]] = ()
    """The kinds and names of objects in error, whose published versions stay."""
    undescribed_pools: frozenset[str] = frozenset()
    """Pools whose devices we cannot know just now. What was rendered for them stays."""


@dataclass
class _Settling:
    snapshot: Snapshot
    intent: Intent
    sent: dict[str, Resource] = field(default_factory=dict)
    released: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)

    def stays(self, key: str) -> bool:
        rendered_for = self.snapshot.observed[key].annotations.get(names.RENDERED_FOR, "")
        return not self.intent.undescribed_pools.isdisjoint(rendered_for.split(","))

    def admit(self) -> None:
        leftovers = {(o.kind, o.name, o.namespace): o for o in lingering(self.snapshot)}
        for resource in self.intent.wanted:
            key = resource.key
            observed = self.snapshot.observed.get(key)
            leftover = leftovers.get(identity(resource.body))
            if observed and self.stays(key):
                continue
            if observed and _is_outdated(observed, resource):
                # Editing it would fail, and then deleting it would hang.
                self.released.add(key)
                self._wait(observed)
            elif leftover and (leftover.terminating or _is_outdated(leftover, resource)):
                self._wait(leftover)
            else:
                self.sent.setdefault(key, resource)

    def order(self) -> None:
        """Deleting an XR deletes everything at once, so Usages give teardown its order."""
        for user in list(self.sent.values()):
            for used in (self.sent[key] for key in user.needs if key in self.sent):
                usage = _usage(self.snapshot, user, used)
                self.sent[usage.key] = usage

    def release(self) -> None:
        observed = self.snapshot.observed
        unsent = {key for key in observed.keys() - self.sent.keys() if is_ours(self.snapshot, key)}
        supports = set(filter(names.is_support, unsent))
        orderings = {key: user for key in unsent if (user := names.ordered_user(key))}
        self.released |= {key for key in unsent - supports - orderings.keys() if self._may_go(key)}
        held = unsent - supports - orderings.keys() - self.released
        self.released |= {
            key
            for key, user in orderings.items()
            if user not in held and not (held and user in supports)
        }
        # Whatever is held, or has yet to finish going, may still need its supports.
        if not (held or self.released or any(o.terminating for o in lingering(self.snapshot))):
            self.released |= supports

    def _may_go(self, key: str) -> bool:
        if names.parse_pool_key(key):
            return key in self.intent.released_pools
        kind_and_name = key.partition("/")[0], key.rpartition("/")[2]
        return kind_and_name not in self.intent.kept and not self.stays(key)

    def _wait(self, old: Observed) -> None:
        message = f"{old.kind.kind} {old.name} will be made again once the old one is gone"
        fix = "none, unless this lasts: then see why that object is not being deleted"
        self.problems.append(self.snapshot.at.notice(Reason.WAITING, message, fix))


def settle(snapshot: Snapshot, intent: Intent) -> Plan:
    settling = _Settling(snapshot, intent)
    settling.admit()
    settling.order()
    settling.release()
    staying = {k: o for k, o in snapshot.observed.items() if k not in settling.released}
    ours = {key: observed for key, observed in staying.items() if is_ours(snapshot, key)}
    going = bool(settling.released) or any(old.terminating for old in lingering(snapshot))
    return Plan(
        resources={key: _stamped(snapshot, resource) for key, resource in settling.sent.items()},
        released=frozenset(settling.released),
        replaced=frozenset(settling.released & {resource.key for resource in intent.wanted}),
        ready=frozenset(key for key, observed in ours.items() if _is_ready(observed)),
        problems=(
            *settling.problems,
            *_provider_errors(snapshot, ours),
            *_dying_provider_configs(snapshot, ours),
        ),
        withheld=bool(settling.problems),
        waiting=going or bool(settling.problems),
    )


def _is_outdated(old: Observed, wanted: Resource) -> bool:
    return bool(wanted.immutable) and old.annotations.get(names.SPEC_DIGEST) != wanted.immutable


def _is_ready(observed: Observed) -> bool:
    """Only managed resources have a Ready condition to wait for."""
    managed = ".m." in observed.kind.api_version and observed.kind.kind != "ProviderConfig"
    return observed.healthy if managed else not observed.terminating


def _provider_errors(snapshot: Snapshot, ours: dict[str, Observed]) -> Iterator[Problem]:
    for key, observed in ours.items():
        if observed.failure:
            pool = names.parse_pool_key(key)
            at = (snapshot.at / "spec" / "nodePools")[pool[0]] if pool else snapshot.at
            message = f"{observed.kind.kind} {observed.name}: {one_line(observed.failure, 450)}"
            fix = f"see kubectl describe {observed.kind.kind}.{observed.kind.group} {observed.name}"
            yield at.warning(Reason.PROVIDER_ERROR, message, fix)


def _dying_provider_configs(snapshot: Snapshot, ours: dict[str, Observed]) -> Iterator[Problem]:
    """A provider config's finalizer holds for as long as anything uses it, which is for ever."""
    for key, observed in ours.items():
        if observed.terminating and observed.kind.kind == "ProviderConfig":
            message = f"ProviderConfig {observed.name} ({key}) was deleted while it is in use"
            fix = "remove its finalizer, and it will be made again"
            yield snapshot.at.warning(Reason.WAITING, message, fix)


def _usage(snapshot: Snapshot, user: Resource, used: Resource) -> Resource:
    key = names.ordering_key(user.key, used.key)
    name = names.object_name(snapshot.name, key)
    spec = {"of": reference(used.body), "by": reference(user.body), "replayDeletion": True}
    return Resource(key, USAGE.named(name, user.body["metadata"]["namespace"], spec=spec))


def reference(body: Json) -> Json:
    name = {"name": body["metadata"]["name"]}
    return {"apiVersion": body["apiVersion"], "kind": body["kind"], "resourceRef": name}


def _stamped(snapshot: Snapshot, resource: Resource) -> Json:
    metadata = dict(resource.body["metadata"])
    metadata["labels"] = metadata.get("labels", {}) | snapshot.owner_label
    notes = {names.RENDERED_FOR: ",".join(resource.pools), names.SPEC_DIGEST: resource.immutable}
    if annotations := metadata.get("annotations", {}) | {k: v for k, v in notes.items() if v}:
        metadata["annotations"] = annotations
    return resource.body | {"metadata": metadata}
