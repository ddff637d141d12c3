"""The plans that every kind of XR can end in."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from function import limits
from function.plan import Condition, Lookup, Plan, Snapshot
from function.problems import Problem, Reason, errors, listed, worst_first


def refused(problems: Iterable[Problem]) -> Plan:
    """Fatal: Crossplane changes nothing, and the XR keeps its last status."""
    return concluded(Plan(fatal=True), problems)


def waiting_for(snapshot: Snapshot, lookups: Mapping[str, Lookup]) -> Plan | None:
    """The plan that asks for what has not been fetched yet, and releases nothing meanwhile."""
    if not (unanswered := frozenset(lookups) - snapshot.found.keys()):
        return None
    if ignored := sorted(unanswered & snapshot.asked):
        message = f"the caller did not fetch {listed(ignored)}, though it was asked to"
        fix = "use Crossplane 2.0 or later, or a CLI of 1.15 or later"
        plan = refused([snapshot.at.error(Reason.LOOKUPS_UNANSWERED, message, fix)])
        return replace(plan, lookups=lookups)
    message = "waiting for Crossplane to fetch the objects that it refers to"
    notice = snapshot.at.notice(Reason.WAITING, message, "none is needed")
    plan = Plan(lookups=lookups, unanswered=unanswered, withheld=True, waiting=True)
    return replace(plan, problems=(notice,))


def concluded(plan: Plan, problems: Iterable[Problem]) -> Plan:
    """With the problems in status, and the condition that sums them up."""
    found = worst_first(problems)
    status = {**plan.status, "problems": [p.as_status() for p in found[: limits.STATUS_PROBLEMS]]}
    if omitted := len(found[limits.STATUS_PROBLEMS :]):
        status["problemsOmitted"] = omitted
    valid = Condition("Valid", True, "NoErrors")
    if wrong := errors(found):
        more = f" And {len(wrong) - 1} more." if len(wrong) > 1 else ""
        valid = Condition("Valid", False, wrong[0].reason.value, f"{wrong[0]}{more}")
    return replace(
        plan,
        problems=found,
        status=status,
        conditions=(valid, *plan.conditions),
        withheld=plan.withheld or bool(wrong),
    )
