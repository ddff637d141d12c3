"""A composer's whole output. It states an Intent, and `retention` decides what is sent."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from pydantic import BaseModel

from function.core.keys import Key, PoolKey, SupportKey
from function.core.objects import Json, Kind
from function.core.problems import Problem
from function.core.snapshot import Lookup


@dataclass(frozen=True, slots=True)
class Resource:
    """Something that should exist."""

    key: Key
    body: Json
    needs: tuple[SupportKey, ...] = ()
    """The supports that must outlive it."""
    pools: tuple[str, ...] = ()
    """The pools that it was rendered for."""
    immutable: str = ""
    """A digest of the part that cannot be edited."""


class Cause(StrEnum):
    """Why a resource is deleted. Public interface: each is the reason of an Event."""

    # Pools.
    REPLACED = "Replaced"
    DELETED_FIRST = "DeletedFirst"
    ABANDONED = "Abandoned"
    REMOVED = "Removed"
    CONFIRMED = "DeletionConfirmed"
    ORPHANED = "Orphaned"
    DELETED_ELSEWHERE = "DeletedElsewhere"
    # Everything else.
    WITHDRAWN = "Withdrawn"
    RECREATED = "Recreated"
    UNUSED = "Unused"


@dataclass(frozen=True, slots=True)
class Deletion:
    key: Key
    cause: Cause
    explanation: str


@dataclass(frozen=True, slots=True)
class Retirement:
    """A request to delete a generation of a pool, with the grounds for it."""

    key: PoolKey
    cause: Cause
    explanation: str
    supports: tuple[SupportKey, ...] = ()
    """What the pool needs, which must be left running with it if it is orphaned."""


@dataclass(frozen=True, slots=True)
class Intent:
    """What a composer wants. The empty Intent keeps everything as it is."""

    wanted: Sequence[Resource] = ()
    retirements: Sequence[Retirement] = ()
    """Each is in `wanted` too, as it must be just before it goes, unless it is terminating."""
    complete: Collection[str] = ()
    """The categories of key of which `wanted` has every one that should exist."""
    support_kinds: Collection[Kind] = ()
    """The kinds of support of which `wanted` has every one that is needed."""
    in_error: Collection[tuple[str, str]] = ()
    """The category and name of objects that are in error. Their published versions stay."""
    undescribed_pools: frozenset[str] = frozenset()
    """Pools whose devices cannot be known just now. What was rendered for them stays."""


@dataclass(frozen=True, slots=True)
class Condition:
    type: str
    holds: bool
    reason: str
    message: str = ""


@dataclass(frozen=True, slots=True)
class Result:
    intent: Intent = field(default_factory=Intent)
    namespace: str = ""
    """Where this XR's managed resources are."""
    status: BaseModel | None = None
    conditions: tuple[Condition, ...] = ()
    problems: tuple[Problem, ...] = ()
    repeated: frozenset[Problem] = frozenset()
    """Those of the problems that status showed already."""
    readiness: Mapping[Key, bool] = field(default_factory=dict)
    """For resources whose own conditions do not tell whether they are ready."""
    lookups: Mapping[str, Lookup] = field(default_factory=dict)
    unanswered: frozenset[str] = frozenset()
    withheld: bool = False
    """Something wanted is not in `resources`, so the XR is not Ready."""
    waiting: bool = False
    """For something that will not wake Crossplane when it happens."""
    deadline: float | None = None
    """The next time at which the same input would give another result."""
    fatal: bool = False
    ttl_seconds: int = 60

    # Only `retention` sets these.
    resources: Mapping[Key, Json] = field(default_factory=dict)
    retained: frozenset[Key] = frozenset()
    """Those of the resources that no composer rendered, and that are sent as they last were."""
    deletions: tuple[Deletion, ...] = ()
