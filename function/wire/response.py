"""Write a Plan as the bytes of a response, and join those to what a request passes through."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function import limits
from function.plan import Lookup, Plan
from function.problems import Problem, Severity, errors
from function.wire.request import ASKED
from function.wire.shallow import Message, Response
from function.wire.structs import fill

_SEVERITIES = {
    # Only a fatal result stops a reconcile, and an error withholds no more than it affects.
    Severity.ERROR: fnv1.SEVERITY_WARNING,
    Severity.WARNING: fnv1.SEVERITY_WARNING,
    Severity.NOTICE: fnv1.SEVERITY_NORMAL,
}


def encode(plan: Plan, *, legacy_caller: bool) -> bytes:
    response = fnv1.RunFunctionResponse()
    response.meta.ttl.seconds = plan.ttl_seconds
    for key, lookup in plan.lookups.items():
        _select(response.requirements.resources[key], lookup)
        if legacy_caller:
            _select(response.requirements.extra_resources[key], lookup)
    for condition in plan.conditions:
        response.conditions.add(
            type=condition.type,
            status=fnv1.STATUS_CONDITION_TRUE if condition.holds else fnv1.STATUS_CONDITION_FALSE,
            reason=condition.reason,
            message=condition.message or None,
        )
    if plan.fatal:
        _fail(response, errors(plan.problems))
    else:
        _desire(response, plan)
    # Sorted, because a 1.x caller compares requirements that it does not know byte for byte.
    return response.SerializeToString(deterministic=True)


def _select(selector: fnv1.ResourceSelector, lookup: Lookup) -> None:
    selector.api_version, selector.kind = lookup.kind
    if lookup.name:
        selector.match_name = lookup.name
    else:
        selector.match_labels.labels.update(lookup.labels)
    if lookup.namespace:
        selector.namespace = lookup.namespace


def _fail(response: fnv1.RunFunctionResponse, problems: list[Problem]) -> None:
    """In one result: Crossplane shows only the first."""
    shown, rest = problems[: limits.RESULTS], problems[limits.RESULTS :]
    message = " ".join([*map(str, shown), *([f"And {len(rest)} more."] if rest else [])])
    response.results.add(severity=fnv1.SEVERITY_FATAL, reason=shown[0].reason, message=message)


def _desire(response: fnv1.RunFunctionResponse, plan: Plan) -> None:
    desired = response.desired
    for key, body in plan.resources.items():
        resource = desired.resources[key]
        fill(resource.resource, body)
        resource.ready = fnv1.READY_TRUE if key in plan.ready else fnv1.READY_FALSE
    if plan.status:
        fill(desired.composite.resource, {"status": plan.status})
    if plan.withheld:  # Else Crossplane would call an XR with nothing composed Ready.
        desired.composite.ready = fnv1.READY_FALSE
    if plan.unanswered:
        response.context.update({ASKED: sorted(plan.unanswered)})
    for problem in plan.problems[: limits.RESULTS]:
        severity = _SEVERITIES[problem.severity]
        response.results.add(severity=severity, reason=problem.reason, message=str(problem))


def respond(request: Message, encoded: bytes) -> Message:
    response = Response(desired=request.desired, context=request.context)
    response.context.fields.pop(ASKED, None)
    response.MergeFromString(encoded)
    response.meta.tag = request.meta.tag
    if earlier := request.desired.composite.resource.fields.get("status"):
        # Merging replaced an earlier step's status whole.
        status = response.desired.composite.resource.fields["status"].struct_value.fields
        status.update({**earlier.struct_value.fields, **status})
    return response
