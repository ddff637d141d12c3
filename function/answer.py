"""One call, from what was read to what is sent: decode, compose, guard, encode."""

from dataclasses import replace

from function import limits
from function.compose import compose
from function.compose.outcome import refused
from function.guard import guard
from function.plan import Plan
from function.problems import Reason
from function.wire.request import Extract
from function.wire.response import encode
from function.wire.snapshot import decode

# For the tag, and for framing.
_RESERVE_BYTES = 4 * limits.KIB


def answer(given: Extract) -> tuple[Plan, bytes]:
    snapshot = decode(given)
    plan = guard(snapshot, compose(snapshot))
    encoded = encode(plan, legacy_caller=given.legacy_caller)
    size = len(encoded) + given.passed_through_bytes + _RESERVE_BYTES
    if size <= limits.RESPONSE_BYTES or plan.fatal:
        return plan, encoded
    message = (
        f"the response would take {size} bytes, and Crossplane accepts {limits.RESPONSE_BYTES}"
    )
    problem = (snapshot.at / "spec").error(
        Reason.LIMIT_EXCEEDED, message, "list fewer namespaces, claims or offers"
    )
    plan = replace(refused([problem]), lookups=plan.lookups, ttl_seconds=plan.ttl_seconds)
    return plan, encode(plan, legacy_caller=given.legacy_caller)
