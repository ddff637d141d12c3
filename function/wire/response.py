"""Write a Result as the bytes of a response, and join those to what a request passes through."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.core import limits
from function.core.events import events
from function.core.keys import PoolKey
from function.core.problems import Problem, errors
from function.core.result import Result
from function.core.snapshot import Lookup, Snapshot
from function.wire.request import ASKED
from function.wire.shallow import Message, Response
from function.wire.structs import fill


def encode(result: Result, *, legacy_caller: bool) -> bytes:
    response = fnv1.RunFunctionResponse()
    response.meta.ttl.seconds = result.ttl_seconds
    for key, lookup in result.lookups.items():
        _select(response.requirements.resources[key], lookup)
        if legacy_caller:
            _select(response.requirements.extra_resources[key], lookup)
    for condition in result.conditions:
        response.conditions.add(
            type=condition.type,
            status=fnv1.STATUS_CONDITION_TRUE if condition.holds else fnv1.STATUS_CONDITION_FALSE,
            reason=condition.reason,
            message=condition.message or None,
        )
    if result.fatal:
        _fail(response, errors(result.problems))
    else:
        _desire(response, result)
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


def _desire(response: fnv1.RunFunctionResponse, result: Result) -> None:
    desired = response.desired
    for key, body in result.resources.items():
        resource = desired.resources[key]
        fill(resource.resource, body)
        resource.ready = fnv1.READY_TRUE if result.readiness.get(key) else fnv1.READY_FALSE
    if result.status:
        status = result.status.model_dump(by_alias=True, exclude_none=True)
        fill(desired.composite.resource, {"status": status})
    if result.withheld:  # Else Crossplane would call an XR with nothing composed Ready.
        desired.composite.ready = fnv1.READY_FALSE
    if result.unanswered:
        response.context.update({ASKED: sorted(result.unanswered)})
    for event in events(result):
        severity = fnv1.SEVERITY_WARNING if event.is_warning else fnv1.SEVERITY_NORMAL
        response.results.add(severity=severity, reason=event.reason, message=event.message)


def not_passed_through(snapshot: Snapshot, result: Result) -> tuple[str, ...]:
    """Keys of ours that an earlier step composes too. What it put there would be applied in place
    of a resource that we delete, or become a pool with no record.
    """
    deleted = {deletion.key for deletion in result.deletions}
    ours = (key for key in snapshot.earlier_steps if isinstance(key, PoolKey) or key in deleted)
    return () if result.fatal else tuple(ours)


def respond(request: Message, encoded: bytes, dropped: tuple[str, ...] = ()) -> Message:
    response = Response(desired=request.desired, context=request.context)
    for key in dropped:
        del response.desired.resources[key]
    response.context.fields.pop(ASKED, None)
    response.MergeFromString(encoded)
    response.meta.tag = request.meta.tag
    if earlier := request.desired.composite.resource.fields.get("status"):
        # Merging replaced an earlier step's status whole.
        status = response.desired.composite.resource.fields["status"].struct_value.fields
        status.update({**earlier.struct_value.fields, **status})
    return response
