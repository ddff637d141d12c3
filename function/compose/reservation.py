"""A CapacityReservation is data: it is checked, and composes nothing."""

from function import limits
from function.api.parse import parse_spec
from function.api.reservation import ReservationSpec
from function.compose.outcome import concluded, refused
from function.plan import Plan, Snapshot


def compose_reservation(snapshot: Snapshot, namespace: str) -> Plan:
    spec, problems = parse_spec(ReservationSpec, snapshot.spec, snapshot.at, limits.CLASS_BYTES)
    return concluded(Plan(), problems) if spec else refused(problems)
