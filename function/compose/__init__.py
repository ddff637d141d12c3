"""One pure function for each kind of XR."""

from dataclasses import replace

from function.api import text
from function.api.base import CAPACITY_RESERVATION, INFERENCE_CLASS, INFERENCE_CLUSTER
from function.api.function_input import Input
from function.api.parse import parse
from function.compose.inference_class import compose_class
from function.compose.inference_cluster import compose_cluster
from function.compose.outcome import refused
from function.compose.reservation import compose_reservation
from function.core.problems import At, Reason, listed, quoted
from function.core.result import Result
from function.core.snapshot import Snapshot

COMPOSERS = {
    INFERENCE_CLASS: compose_class,
    INFERENCE_CLUSTER: compose_cluster,
    CAPACITY_RESERVATION: compose_reservation,
}


def compose(snapshot: Snapshot) -> Result:
    if not any(snapshot.kind):
        message, fix = "there is no composite resource", "call this function from a Composition"
        return refused(
            [At("request", "observed.composite").error(Reason.EMPTY_REQUEST, message, fix)]
        )
    if snapshot.kind not in COMPOSERS:
        message = f"this function does not compose {quoted(' '.join(snapshot.kind))}"
        fix = f"use {INFERENCE_CLASS.api_version} and one of {listed(k.kind for k in COMPOSERS)}"
        return refused([(snapshot.at / "kind").error(Reason.UNKNOWN_KIND, message, fix)])
    settings, problems = parse(Input, snapshot.function_input, At("Composition", "input"))
    problems += text.check_name(snapshot.name, snapshot.at / "metadata" / "name", 63)
    if settings is None or problems:
        return refused(problems)
    result = COMPOSERS[snapshot.kind](snapshot, settings)
    return replace(result, namespace=settings.namespace, ttl_seconds=settings.ttl_seconds)
