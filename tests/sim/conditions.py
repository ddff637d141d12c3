"""What every provider's controller does alike: conditions, policies and when it next looks."""

import marshal
from datetime import UTC, datetime

from tests.sim.paths import get

KEY = "crossplane.io/composition-resource-name"
POLL_SECONDS = 600
START = datetime(2026, 1, 1, tzinfo=UTC).timestamp()
_ALL = {"Observe", "Create", "Update", "Delete", "LateInitialize"}


def timestamp(now):
    return datetime.fromtimestamp(START + now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def key_of(body):
    return body["metadata"].get("annotations", {}).get(KEY)


def is_dying(body):
    return "deletionTimestamp" in body["metadata"]


def allowed(body):
    """The actions that its management policies allow."""
    policies = body["spec"].get("managementPolicies", ["*"])
    return _ALL if policies == ["*"] else set(policies)


def is_true(body, kind):
    conditions = get(body, "status.conditions") or ()
    return any(c["type"] == kind and c["status"] == "True" for c in conditions)


def mark(body, now, kind, holds, message=""):
    conditions = body.setdefault("status", {}).setdefault("conditions", [])
    state = {"type": kind, "status": str(holds)} | ({"message": message} if message else {})
    current = next((c for c in conditions if c["type"] == kind), None)
    if current is None:
        conditions.append(current := {})
    if any(current.get(name) != state.get(name) for name in ("status", "message")):
        current.clear()
        current |= state | {"lastTransitionTime": timestamp(now)}
    current["observedGeneration"] = body["metadata"].get("generation", 0)


def desired_state(body):
    """A change to any of this wakes a controller before its next poll."""
    metadata = body["metadata"]
    watched = ("generation", "labels", "annotations", "deletionTimestamp")
    return marshal.dumps([metadata.get(name) for name in watched], 2)
