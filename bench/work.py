"""Requests as a control plane sends them, with all that it and its providers add to objects."""

from copy import deepcopy
from dataclasses import dataclass
from itertools import count

from function.hardware.catalogue import catalogue
from tests.sim.build import class_of, fleet, pool
from tests.sim.clouds import BY_SOURCE
from tests.sim.paths import put
from tests.sim.plane import Plane
from tests.sim.wire import request_for

# Each is overwritten with text of its own length, so that a request is varied without encoding it.
CLUSTER, VERSION, TIME = "fleet-zzzzzzz", "rv:#######", "2026-01-01T00:00:00Z"
MADE = "2025-12-01T00:00:00Z"
DESCRIPTION = "about:####"
_SERIAL = count(1)


@dataclass(frozen=True)
class Work:
    request: bytes
    response: bytes
    resources: int

    def again(self, cluster=0):
        """With a new `resourceVersion` and new timestamps on every object."""
        n = next(_SERIAL)
        time = f"2026-01-01T{n // 3600 % 24:02}:{n // 60 % 60:02}:{n % 60:02}Z"
        request = self.request.replace(VERSION.encode(), b"%010d" % n).replace(
            TIME.encode(), time.encode()
        )
        return request.replace(CLUSTER.encode(), b"fleet-%07d" % cluster)

    def unseen(self):
        """Another cluster, of the fleet's classes."""
        return self.again(1_000_000 + next(_SERIAL))

    def unseen_classes(self):
        return self.unseen().replace(DESCRIPTION.encode(), b"%010d" % next(_SERIAL))


def _field_set(value):
    if not isinstance(value, dict):
        return {}
    return {".": {}} | {f"f:{key}": _field_set(inner) for key, inner in value.items()}


def _as_stored(body):
    if fields := body["spec"].get("forProvider"):
        live = body["status"].setdefault("atProvider", {})
        live |= deepcopy(fields) | {"id": f"projects/acme/{body['metadata']['name']}"} | live
    for condition in body.get("status", {}).get("conditions", []):
        condition |= {
            "lastTransitionTime": TIME,
            "reason": "ReconcileSuccess",
        }
    uid = "11111111-2222-3333-4444-555555555555"
    owner = {"apiVersion": "modelplane.ai/v1alpha1", "kind": "InferenceCluster", "name": CLUSTER}
    metadata = body["metadata"]
    metadata["ownerReferences"] = [
        owner | {"uid": uid, "controller": True, "blockOwnerDeletion": True}
    ]
    metadata["managedFields"] = [
        {
            "manager": manager,
            "operation": "Apply",
            "time": TIME,
            "apiVersion": body["apiVersion"],
            "fieldsType": "FieldsV1",
            "fieldsV1": _field_set(owned),
        }
        for manager, owned in (
            (
                "apiextensions.crossplane.io/composed/" + "0" * 64,
                {"metadata": metadata, "spec": body["spec"]},
            ),
            ("provider", {"status": body.get("status", {})}),
        )
    ]
    metadata |= {"uid": uid, "resourceVersion": VERSION, "creationTimestamp": MADE}
    metadata["finalizers"] = ["finalizer.managedresource.crossplane.io"]


def plane_of(source, pools=8, namespaces=1, claims=0):
    """One class for each pool."""
    provider = BY_SOURCE[source]
    rows = [catalogue().find(source, name)[0] for name in catalogue().names(source)]
    machines = [row.machine for row in rows if row.gpus and row.confirmed and row.vcpus][::3][:8]
    classes = [class_of(source, machines[n % 8], f"class-{n}x") for n in range(pools)]
    classes = [put(body, "spec.description", DESCRIPTION) for body in classes]
    entries = [pool(provider, f"pool-{n}", f"class-{n}x", maxNodeCount=4) for n in range(pools)]
    cel = 'device.capacity["gpu.nvidia.com"].memory.compareTo(quantity("{}Gi")) >= 0'
    asks = [
        {
            "name": f"claim-{n}",
            "devices": [{"name": "gpu", "selectors": [{"cel": cel.format(n % 20)}]}],
        }
        for n in range(claims)
    ]
    dra = {"namespaces": [f"team-{n}" for n in range(namespaces)]}
    return Plane(fleet(provider, *entries, name=CLUSTER, dra=dra, claims=asks)[0], *classes)


def _work(plane, request):
    response = plane.call(request)
    return Work(
        request.SerializeToString(), response.SerializeToString(), len(response.desired.resources)
    )


def new(plane):
    """Nothing is composed yet."""
    plane.reconcile()
    return _work(plane, plane.request)


def steady(plane):
    """The two calls of one reconcile: before the lookups are answered, and after."""
    assert plane.settle().ready
    references = [
        {key: body[key] for key in ("apiVersion", "kind")} | body["metadata"]
        for body in plane.composed.values()
    ]
    fields = ("apiVersion", "kind", "name", "namespace")
    put(
        plane.xr,
        "spec.crossplane.resourceRefs",
        [{k: ref.get(k) for k in fields} for ref in references],
    )
    for body in (*plane.composed.values(), *plane.given.values()):
        _as_stored(body)
    first = _work(plane, request_for(plane.xr, plane.composed))
    assert plane.reconcile().ready
    return first, _work(plane, plane.request)
