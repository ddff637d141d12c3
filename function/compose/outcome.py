"""The results that every kind of XR can end in, and what is added to each once it is retained."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from function.api import status
from function.compose import readiness
from function.core import limits
from function.core.problems import Problem, Reason, errors, listed, worst_first
from function.core.result import Condition, Result
from function.core.snapshot import Lookup, Snapshot

# Crossplane does not wake us when a looked-up object changes or goes, or when a deadline passes.
WAITING_TTL_SECONDS = 5
DEADLINE_TTL_SECONDS = 60


def refused(problems: Iterable[Problem], *conditions: Condition) -> Result:
    """Fatal: Crossplane changes nothing, and the XR keeps its last status."""
    return Result(fatal=True, problems=tuple(problems), conditions=conditions)


def waiting_for(snapshot: Snapshot, lookups: Mapping[str, Lookup]) -> Result | None:
    """The result that asks for what has not been fetched yet, and deletes nothing meanwhile."""
    if not (unanswered := frozenset(lookups) - snapshot.found.keys()):
        return None
    if ignored := sorted(unanswered & snapshot.asked):
        message = f"the caller did not fetch {listed(ignored)}, though it was asked to"
        fix = "use Crossplane 2.0 or later, or a CLI of 1.15 or later"
        result = refused([snapshot.at.error(Reason.LOOKUPS_UNANSWERED, message, fix)])
        return replace(result, lookups=lookups)
    message = "waiting for Crossplane to fetch the objects that it refers to"
    notice = snapshot.at.notice(Reason.WAITING, message, "none is needed")
    result = Result(lookups=lookups, unanswered=unanswered, withheld=True, waiting=True)
    return replace(result, problems=(notice,))


def concluded(snapshot: Snapshot, result: Result) -> Result:
    """With each resource's readiness, the problems in status, and the condition that sums them."""
    result = replace(result, ttl_seconds=_ttl(result))
    if result.unanswered and not result.fatal:
        return result
    found = worst_first([*result.problems, *readiness.problems(snapshot, result)])
    shown, omitted = found[: limits.STATUS_PROBLEMS], found[limits.STATUS_PROBLEMS :]
    fields = {
        "problems": [status.Problem.model_validate(p.as_status()) for p in shown],
        "problems_omitted": len(omitted) or None,
    }
    return replace(
        result,
        problems=found,
        repeated=_shown_before(snapshot, found),
        status=result.status and result.status.model_copy(update=fields),
        conditions=(validity(found), *result.conditions),
        readiness=readiness.of_resources(snapshot, result),
        withheld=result.withheld or bool(errors(found)),
    )


def validity(problems: Sequence[Problem]) -> Condition:
    if not (wrong := errors(problems)):
        return Condition("Valid", True, "NoErrors")
    more = f" And {len(wrong) - 1} more." if len(wrong) > 1 else ""
    return Condition("Valid", False, wrong[0].reason.value, f"{wrong[0]}{more}")


def _ttl(result: Result) -> int:
    if result.waiting:
        return min(result.ttl_seconds, WAITING_TTL_SECONDS)
    return min(result.ttl_seconds, DEADLINE_TTL_SECONDS) if result.deadline else result.ttl_seconds


def _shown_before(snapshot: Snapshot, problems: Sequence[Problem]) -> frozenset[Problem]:
    """A problem stays the same one while the counts in its message change."""
    last = snapshot.last_status.get("problems")
    entries = [entry for entry in last if isinstance(entry, dict)] if isinstance(last, list) else []
    shown = [(entry.get("reason"), entry.get("object"), entry.get("field")) for entry in entries]
    return frozenset(p for p in problems if (p.reason, p.object, p.field) in shown)
