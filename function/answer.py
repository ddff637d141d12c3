"""One call, from what was read to what is sent: decode, compose, retain, encode."""

from dataclasses import replace
from typing import NamedTuple

from function.compose import compose
from function.compose.outcome import concluded, refused
from function.core import limits
from function.core.problems import Reason
from function.core.result import Result
from function.core.retention import retain
from function.pools.render import POOLS
from function.wire.request import Extract
from function.wire.response import encode, not_passed_through
from function.wire.snapshot import decode

# For the tag, and for framing.
_RESERVE_BYTES = 4 * limits.KIB


class Answer(NamedTuple):
    result: Result
    encoded: bytes
    dropped: tuple[str, ...] = ()
    """Keys to take out of what earlier steps composed."""


def answer(given: Extract, now: float) -> Answer:
    snapshot = decode(given, now)
    result = concluded(snapshot, retain(snapshot, compose(snapshot), POOLS))
    encoded = encode(result, legacy_caller=given.legacy_caller)
    size = len(encoded) + given.passed_through_bytes + _RESERVE_BYTES
    if size <= limits.RESPONSE_BYTES or result.fatal:
        return Answer(result, encoded, not_passed_through(snapshot, result))
    message = (
        f"the response would take {size} bytes, and Crossplane accepts {limits.RESPONSE_BYTES}"
    )
    problem = (snapshot.at / "spec").error(
        Reason.LIMIT_EXCEEDED, message, "list fewer namespaces, claims or offers"
    )
    refusal = replace(refused([problem]), lookups=result.lookups, ttl_seconds=result.ttl_seconds)
    refusal = concluded(snapshot, refusal)
    return Answer(refusal, encode(refusal, legacy_caller=given.legacy_caller))
