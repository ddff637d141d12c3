"""A user's mistake is data: what is wrong, where, and what to do about it."""

import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

TEXT_LIMIT = 600
VALUE_LIMIT = 80


class Severity(StrEnum):
    ERROR = "Error"
    WARNING = "Warning"
    NOTICE = "Notice"


class Reason(StrEnum):
    """Public interface: people alert on these. docs/problems.md explains each."""

    # What came in.
    DUPLICATE_OBJECT = "DuplicateObject"
    EMPTY_REQUEST = "EmptyRequest"
    IMMUTABLE_FIELD = "ImmutableField"
    INVALID_FIELD = "InvalidField"
    LIMIT_EXCEEDED = "LimitExceeded"
    MISSING_FIELD = "MissingField"
    NO_EFFECT = "NoEffect"
    UNKNOWN_FIELD = "UnknownField"
    UNKNOWN_KIND = "UnknownKind"
    UNREADABLE_FILE = "UnreadableFile"
    UNSUPPORTED = "Unsupported"
    # Classes and hardware.
    CLASS_INVALID = "ClassInvalid"
    CLASS_MISMATCH = "ClassMismatch"
    CLASS_NOT_FOUND = "ClassNotFound"
    HARDWARE_MISMATCH = "HardwareMismatch"
    HARDWARE_UNVERIFIED = "HardwareUnverified"
    UNPUBLISHED_KEY = "UnpublishedKey"
    # Pools.
    AUTOSCALER_REQUIRED = "AutoscalerRequired"
    CANNOT_WAKE_FROM_ZERO = "CannotWakeFromZero"
    CLUSTER_MISMATCH = "ClusterMismatch"
    LOOKING_FOR_CLUSTER = "LookingForCluster"
    NODE_COUNT_ROUNDED = "NodeCountRounded"
    POLICIES_OVERRIDDEN = "PoliciesOverridden"
    POOL_DEGRADED = "PoolDegraded"
    POOL_DETACHED = "PoolDetached"
    POOL_RETAINED = "PoolRetained"
    PREREQUISITE = "Prerequisite"
    PROBE_FAILED = "ProbeFailed"
    PROTECTION_LIFTED = "ProtectionLifted"
    REPLACEMENT_NEEDS_APPROVAL = "ReplacementNeedsApproval"
    REPLACEMENT_STALLED = "ReplacementStalled"
    REPLACING = "Replacing"
    RESERVATION_MISMATCH = "ReservationMismatch"
    RESERVATION_NOT_FOUND = "ReservationNotFound"
    SIZE_MAY_BE_STALE = "SizeMayBeStale"
    WOULD_SHRINK = "WouldShrink"
    ZONE_MISMATCH = "ZoneMismatch"
    # Devices and claims.
    CLAIM_NARROWED = "ClaimNarrowed"
    CONSTRAINT_UNSATISFIABLE = "ConstraintUnsatisfiable"
    DEVICE_CLASS_NOT_FOUND = "DeviceClassNotFound"
    DRIVER_GATE_CONFLICT = "DriverGateConflict"
    FEATURE_GATE_MISSING = "FeatureGateMissing"
    KUBERNETES_VERSION_UNKNOWN = "KubernetesVersionUnknown"
    NAME_COLLISION = "NameCollision"
    NO_MATCHING_DEVICE = "NoMatchingDevice"
    NOT_ENOUGH_DEVICES = "NotEnoughDevices"
    POD_CANNOT_REACH_POOL = "PodCannotReachPool"
    SELECTOR_ERROR = "SelectorError"
    SELECTOR_REJECTED = "SelectorRejected"
    SELECTOR_UNJUDGED = "SelectorUnjudged"
    TOO_MANY_DEVICES = "TooManyDevices"
    # Reconciling.
    CANNOT_HOLD = "CannotHold"
    INTERNAL_ERROR = "InternalError"
    LOOKUPS_UNANSWERED = "LookupsUnanswered"
    PROVIDER_ERROR = "ProviderError"
    WAITING = "Waiting"


@dataclass(frozen=True, slots=True, order=True)
class Problem:
    object: str
    field: str
    reason: Reason
    message: str
    fix: str
    severity: Severity

    def __str__(self) -> str:
        where = f"{self.object}: {self.field}" if self.field else self.object
        stop = "" if self.fix.endswith("?") else "."
        return f"{where}: {self.message}. Fix: {self.fix}{stop}"

    def as_warning(self) -> Self:
        return replace(self, severity=Severity.WARNING)

    def as_status(self) -> dict[str, str]:
        return {
            "severity": self.severity.value,
            "reason": self.reason.value,
            "object": self.object,
            "field": self.field,
            "message": self.message,
            "fix": self.fix,
        }


@dataclass(slots=True, unsafe_hash=True)  # Not frozen, which is slow to make, but never changed.
class At:
    """A field of an object: `At("InferenceCluster/prod", "spec") / "nodePools"`."""

    object: str
    field: str = ""

    def __truediv__(self, name: str) -> "At":
        if not name.isidentifier():
            return self[name]
        return At(self.object, f"{self.field}.{name}" if self.field else name)

    def __getitem__(self, item: str | int) -> "At":
        """A list entry. Prefer its name to its index, which changes when the list is reordered."""
        return At(self.object, f"{self.field}[{item}]")

    def error(self, reason: Reason, message: str, fix: str) -> Problem:
        return self._problem(reason, message, fix, Severity.ERROR)

    def warning(self, reason: Reason, message: str, fix: str) -> Problem:
        return self._problem(reason, message, fix, Severity.WARNING)

    def notice(self, reason: Reason, message: str, fix: str) -> Problem:
        return self._problem(reason, message, fix, Severity.NOTICE)

    def _problem(self, reason: Reason, message: str, fix: str, severity: Severity) -> Problem:
        where = one_line(self.object), one_line(self.field)
        return Problem(*where, reason, one_line(message), one_line(fix), severity)


def errors(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity is Severity.ERROR]


def worst_first(problems: Iterable[Problem]) -> tuple[Problem, ...]:
    rank = list(Severity).index
    return tuple(sorted(set(problems), key=lambda problem: (rank(problem.severity), problem)))


def one_line(text: str, limit: int = TEXT_LIMIT) -> str:
    """Bounded, and with nothing in it that a terminal or a log would act on."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text[: limit + 1])
    return text if len(text) <= limit else f"{text[: limit - 3]}..."


def quoted(value: object) -> str:
    """A user's value, as a message shows it."""
    return one_line(json.dumps(value, ensure_ascii=False, sort_keys=True), VALUE_LIMIT)


def listed(names: Iterable[object]) -> str:
    return ", ".join(map(str, names))


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that `word` is most likely a misspelling of."""
    folded = {choice.lower(): choice for choice in sorted(choices)}
    close = difflib.get_close_matches(word[:VALUE_LIMIT].lower(), folded, n=1, cutoff=cutoff)
    return folded[close[0]] if close else None
