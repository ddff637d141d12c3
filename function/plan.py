"""The core's values: a Snapshot goes in and a Plan comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from function import names
from function.problems import At, Problem

Json = dict[str, Any]


class Kind(NamedTuple):
    api_version: str
    kind: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def named(self, name: str, namespace: str = "", **body: Any) -> Json:
        """A manifest of this kind."""
        metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, **body}


def identity(manifest: Json) -> tuple[Kind, str, str]:
    """The kind, name and namespace of a manifest of ours."""
    metadata = manifest["metadata"]
    kind = Kind(manifest["apiVersion"], manifest["kind"])
    return kind, metadata["name"], metadata.get("namespace", "")


@dataclass(frozen=True, slots=True)
class Observed:
    """The few fields of a live object that a decision may depend on."""

    kind: Kind
    name: str
    namespace: str
    labels: Mapping[str, str]
    annotations: Mapping[str, str]
    terminating: bool
    ready: bool
    failure: str
    """The provider's own message, if it could not do what the spec asks."""
    fields: Mapping[str, Any]
    """By dotted path: what a cloud asked to watch on this kind."""
    read_spec: Callable[[], Json]
    """Decoding is the costly part of a call, and few specs are ever needed."""

    @property
    def healthy(self) -> bool:
        # A dying or unsynced object still says Ready.
        return self.ready and not self.terminating and not self.failure

    def count(self, path: str) -> int | None:
        value = self.fields.get(path)
        return value if type(value) is int and value >= 0 else None


@dataclass(frozen=True, slots=True)
class Lookup:
    """An object to fetch by name or, given labels, all that carry them."""

    kind: Kind
    name: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    namespace: str = ""


@dataclass(frozen=True, slots=True)
class Snapshot:
    kind: Kind
    name: str
    spec: Any
    function_input: Json
    generations: Mapping[str, int]
    """The highest generation that the XR's status last named for each pool."""
    observed: Mapping[str, Observed]
    earlier_steps: frozenset[str]
    """Keys that earlier steps of the pipeline compose."""
    found: Mapping[str, tuple[Observed, ...]]
    """Answers to lookups, less what is in `observed`. A key not yet fetched is absent."""
    asked: frozenset[str]
    """Lookups that the previous call of this reconcile waited for."""

    @property
    def at(self) -> At:
        return At(f"{self.kind.kind}/{self.name}")

    @property
    def owner_label(self) -> dict[str, str]:
        return {names.OWNER_LABELS[self.kind.kind]: self.name}

    def observed_generations(self, pool: str) -> set[int]:
        keys = filter(None, map(names.parse_pool_key, self.observed))
        return {number for name, number in keys if name == pool}


@dataclass(frozen=True, slots=True)
class Resource:
    """Something that should exist."""

    key: str
    body: Json
    needs: tuple[str, ...] = ()
    """Keys of resources that must outlive this one."""
    pools: tuple[str, ...] = ()
    """The pools that it was rendered for."""
    immutable: str = ""
    """A digest of the part that cannot be edited."""


@dataclass(frozen=True, slots=True)
class Condition:
    type: str
    holds: bool
    reason: str
    message: str = ""


@dataclass(frozen=True, slots=True)
class Plan:
    resources: Mapping[str, Json] = field(default_factory=dict)
    released: frozenset[str] = frozenset()
    """Observed keys that may leave. The guard holds every other one."""
    replaced: frozenset[str] = frozenset()
    """Those of them that will be made again."""
    held: frozenset[str] = frozenset()
    ready: frozenset[str] = frozenset()
    status: Json = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    problems: tuple[Problem, ...] = ()
    lookups: Mapping[str, Lookup] = field(default_factory=dict)
    unanswered: frozenset[str] = frozenset()
    withheld: bool = False
    """Something wanted is not in `resources`, so the XR is not Ready."""
    waiting: bool = False
    """For something that will not wake Crossplane when it happens."""
    fatal: bool = False
    ttl_seconds: int = 60
