"""What becomes of a selector."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal


class Verdict(StrEnum):
    MATCH = "Match"
    NO_MATCH = "NoMatchingDevice"
    ERROR = "SelectorError"  # Admitted, but it aborts the pod's scheduling attempt.
    REJECTED = "SelectorRejected"  # The API server refuses the object that holds it.
    UNJUDGED = "SelectorUnjudged"  # We cannot tell what Kubernetes would do.


@dataclass(frozen=True, slots=True)
class Judgement:
    """A verdict and, unless it is a match, why and what to do: lower-case, one-line clauses."""

    verdict: Verdict
    message: str = ""
    fix: str = ""
    # The work that evaluation took. It is the same when cached, so callers can budget with it.
    steps: int = 0


@dataclass(frozen=True, order=True, slots=True)
class Key:
    """What `device.<section>[<domain>].<name>` reads."""

    section: Literal["attributes", "capacity"]
    domain: str
    name: str
