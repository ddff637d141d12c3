"""Nodes with no kubelet, and pods for the real scheduler to place on them."""

from copy import deepcopy
from itertools import count

from tests.rig.kube import ApiError, where
from tests.sim.paths import get

_SERIAL = count()
SLICE = {"apiVersion": "resource.k8s.io/v1", "kind": "ResourceSlice"}


def pod(*claims, name=None, namespace="default", limits=None, **fields):
    """`claims` are the names of templates, or entries of `resourceClaims`."""
    entries = [
        {"name": f"c{n}", "resourceClaimTemplateName": claim} if isinstance(claim, str) else claim
        for n, claim in enumerate(claims)
    ]
    resources = {"claims": [{"name": entry["name"]} for entry in entries], "limits": limits or {}}
    spec = {
        "resourceClaims": entries,
        "containers": [{"name": "app", "image": "app", "resources": resources}],
    }
    metadata = {"name": name or f"pod-{next(_SERIAL)}", "namespace": namespace}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec | fields}


def slice_of(driver, devices, counters=None):
    spec = {"driver": driver, "devices": devices} | (
        {"sharedCounters": counters} if counters else {}
    )
    return SLICE | {"spec": spec}


class Scheduler:
    def __init__(self, kube):
        self.kube = kube

    def publish(self, manifests):
        for manifest in manifests:
            if namespace := manifest["metadata"].get("namespace"):
                self.kube.add_namespace(namespace)
            self.kube.apply(manifest)

    def add_node(self, pool, *slices, taints=("nvidia.com/gpu",), labels=None):
        """Returns the pod fields that pin a pod to it."""
        name, room = f"node-{next(_SERIAL)}", {"cpu": "64", "memory": "1Ti", "pods": "500"}
        for published in deepcopy(slices):
            published["metadata"] = {"name": f"{name}-{next(_SERIAL)}"}
            pool_of = {
                "name": published["metadata"]["name"],
                "generation": 1,
                "resourceSliceCount": 1,
            }
            published["spec"] |= {"nodeName": name, "pool": pool_of}
            self.kube.create(published)
        labels = {"modelplane.ai/pool": pool, "node": name, **(labels or {})}
        spec = {"taints": [{"key": key, "value": "true", "effect": "NoSchedule"} for key in taints]}
        status = {"capacity": room, "allocatable": room}
        node = {"metadata": {"name": name, "labels": labels}, "spec": spec, "status": status}
        self.kube.create({"apiVersion": "v1", "kind": "Node", **node})
        return {"nodeSelector": {"node": name}, "tolerations": [{"operator": "Exists"}]}

    def run(self, manifest):
        """The devices that the pod was given, or None once the scheduler has found it none."""
        return self.outcome(self.kube.create(manifest))

    def outcome(self, manifest):
        def decided():
            live = self.kube.get(*where(manifest))
            said = " ".join(c.get("message", "") for c in live["status"].get("conditions", []))
            assert "CEL runtime error" not in said
            return (live["spec"].get("nodeName") or "cannot allocate all claims" in said) and live

        live = self.kube.wait(decided)
        return self.devices_of(live) if live["spec"].get("nodeName") else None

    def devices_of(self, live):
        names = [
            entry["resourceClaimName"] for entry in live["status"].get("resourceClaimStatuses", [])
        ]
        names += filter(
            None, (entry.get("resourceClaimName") for entry in live["spec"]["resourceClaims"])
        )
        namespace = live["metadata"]["namespace"]
        claims = [self.kube.get("resource.k8s.io/v1", "ResourceClaim", n, namespace) for n in names]
        return [
            result["device"]
            for c in claims
            for result in get(c, "status.allocation.devices.results")
        ]

    def refusal(self, manifest):
        """The API server's words, or None if it admits the object."""
        try:
            self.kube.dry_run(manifest)
        except ApiError as error:
            return str(error)
        return None
