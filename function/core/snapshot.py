"""A composer's whole input: the XR, what exists, and the time."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from function.core import keys, names, policies
from function.core.keys import Key
from function.core.objects import Json, Kind
from function.core.problems import At

POLICIES = "spec.managementPolicies"
_OWN_LOOKUP = "ours/"


@dataclass(frozen=True, slots=True)
class Health:
    """What a managed resource's conditions say."""

    ready: bool = False
    """For a node pool this means only that it exists at the cloud."""
    failure: str = ""
    """The provider's own message, if it could not do what the spec asks."""
    failed_at: str = ""
    operation_failed: bool = False
    """The failure is the cloud's answer to a creation, an update or a deletion."""
    spec_is_read: bool | None = None
    """Whether the provider has run since the spec last changed. None if it does not say."""


@dataclass(frozen=True, slots=True)
class Observed:
    """The few fields of a live object that a decision may depend on."""

    kind: Kind
    name: str
    namespace: str
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    terminating: bool
    health: Health
    fields: Mapping[str, Any]
    """By dotted path: the fields that are watched on this kind."""
    read_spec: Callable[[], Json]
    """Decoding is the costly part of a call, and few specs are needed. A pool's is never read."""

    @property
    def healthy(self) -> bool:
        # A terminating or unsynced object still says Ready.
        return self.health.ready and not self.terminating and not self.health.failure

    @property
    def allowed(self) -> frozenset[str]:
        """The actions that its management policies allow."""
        return policies.allowed_by(
            self.fields.get(POLICIES, self.read_spec().get("managementPolicies"))
        )

    @property
    def key(self) -> Key:
        """The key that it was composed under."""
        return keys.parse(self.annotations.get(names.KEY_ANNOTATION, ""))

    def count(self, path: str) -> int | None:
        value = self.fields.get(path)
        return value if type(value) is int and value >= 0 else None

    def text(self, *paths: str) -> str:
        """The first of these fields that holds text."""
        return next((v for v in map(self.fields.get, paths) if v and isinstance(v, str)), "")


@dataclass(frozen=True, slots=True)
class Lookup:
    """An object to fetch by name or, given labels, all that carry them."""

    kind: Kind
    name: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    namespace: str = ""


@dataclass(frozen=True)
class Snapshot:
    kind: Kind
    name: str
    spec: Any
    function_input: Json
    last_status: Json
    """The fields of status that are read back, for what no resource is left to remember."""
    observed: Mapping[Key, Observed]
    earlier_steps: frozenset[Key]
    """Keys that earlier steps of the pipeline compose."""
    found: Mapping[str, tuple[Observed, ...]]
    """Answers to lookups, less what is in `observed`. A key not yet fetched is absent."""
    asked: frozenset[str]
    """Lookups that the previous call of this reconcile waited for."""
    now: float
    """Seconds since the epoch."""

    @property
    def at(self) -> At:
        return At(f"{self.kind.kind}/{self.name}")

    @property
    def owner_label(self) -> dict[str, str]:
        return {names.OWNER_LABELS[self.kind.kind]: self.name}

    def own_lookups(self, kinds: Iterable[Kind], namespace: str) -> dict[str, Lookup]:
        """Lookups for this XR's objects by label, which is how `unreferenced` finds them."""
        return {
            f"{_OWN_LOOKUP}{kind.kind}.{kind.group}": Lookup(kind, "", self.owner_label, namespace)
            for kind in kinds
        }

    @cached_property
    def unreferenced(self) -> list[Observed]:
        """This XR's objects that exist and are not in `observed`.

        An object leaves `observed` as soon as it is deleted, long before it is gone. One that is
        not terminating is detached: a restore or `kubectl replace` lost the XR's reference to it.
        """
        own = (found for key, found in self.found.items() if key.startswith(_OWN_LOOKUP))
        return [item for found in own for item in found]

    @cached_property
    def detached(self) -> dict[Key, Observed]:
        return {item.key: item for item in self.unreferenced if not item.terminating}

    @cached_property
    def existing(self) -> dict[Key, Observed]:
        """What is observed, and what would be if it were not detached."""
        return {**self.detached, **self.observed}
