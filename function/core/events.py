"""The Events of a result: what is deleted and why, and then its problems.

Kubernetes lets 25 Events of each type through for one object, and then one every five minutes.
Crossplane spends the Normal ones on every reconcile. So that the Warning about a deletion is not
among those dropped, a problem is a Warning only in the reconcile that first finds it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from function.core import limits
from function.core.keys import PoolKey
from function.core.problems import Severity, listed
from function.core.result import Cause, Deletion, Result

_KEYS_SHOWN = 20


class Event(NamedTuple):
    is_warning: bool
    reason: str
    message: str


def events(result: Result) -> Iterator[Event]:
    for cause in Cause:
        if deletions := [deletion for deletion in result.deletions if deletion.cause is cause]:
            yield Event(cause is not Cause.UNUSED, cause.value, _describe(deletions))
    for problem in result.problems[: limits.RESULTS]:
        is_warning = problem.severity is not Severity.NOTICE and problem not in result.repeated
        yield Event(is_warning, problem.reason.value, str(problem))


def _describe(deletions: Sequence[Deletion]) -> str:
    """Every pool with its own explanation. Other resources of one cause share theirs."""
    first = deletions[0]
    if isinstance(first.key, PoolKey):
        verb = "Leaving" if first.cause is Cause.ORPHANED else "Deleting"
        return " ".join(f"{verb} {item.key}: {item.explanation}." for item in deletions)
    shown, rest = deletions[:_KEYS_SHOWN], deletions[_KEYS_SHOWN:]
    more = f" and {len(rest)} more" if rest else ""
    return f"Deleting {listed(item.key for item in shown)}{more}: {first.explanation}."
