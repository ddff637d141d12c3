"""A CapacityReservation is data: it is checked, and composes nothing."""

from function.api.function_input import Input
from function.api.parse import parse_spec
from function.api.reservation import ReservationSpec
from function.api.status import Status
from function.compose.outcome import refused
from function.core import limits
from function.core.result import Result
from function.core.snapshot import Snapshot


def compose_reservation(snapshot: Snapshot, settings: Input) -> Result:
    spec, problems = parse_spec(ReservationSpec, snapshot.spec, snapshot.at, limits.CLASS_BYTES)
    return Result(status=Status()) if spec else refused(problems)
