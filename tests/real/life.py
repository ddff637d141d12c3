"""A cluster on real Crossplane and provider-kubernetes, with a second API server as the workload
cluster. The test plays the cloud and the kubelets.
"""

import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.rig import crossplane
from tests.rig.files import documents
from tests.rig.kube import ApiError, cluster, is_true, where
from tests.rig.network import loopback_only
from tests.rig.programs import ROOT, program, reference
from tests.sim.clouds import BY_SOURCE, EXTERNAL_NAME
from tests.sim.paths import get, put

GKE = BY_SOURCE["GKE"]
HOME = "modelplane-system"
POOL = ("container.gcp.m.upbound.io/v1beta1", "NodePool")
OBJECT = ("kubernetes.m.crossplane.io/v1alpha1", "Object")
DRA = "resource.k8s.io/v1"
ENTRY = "spec.nodePools[gpu]"
NODE_LABEL = "cloud.google.com/gke-nodepool"
TTL = 2


class Life:
    def __init__(self, control, workload, xr, small, large):
        self.control, self.workload = control, workload
        self.xr, self.small, self.large = xr, small, large
        self.server = ExitStack()

    def edit(self, path, value):
        self.control.apply(put(self.xr, path, value))

    def add_kubeconfig(self):
        metadata = {"name": f"{self.xr['metadata']['name']}-kubeconfig", "namespace": HOME}
        data = {"kubeconfig": self.workload.kubeconfig_text(inline=True)}
        self.secret = {"apiVersion": "v1", "kind": "Secret", "metadata": metadata}
        self.control.apply(self.secret | {"stringData": data})

    def remake_small(self):
        """Under a new name, since Crossplane may replay the old one's deletion more than once."""
        self.small["metadata"]["name"] += "er"
        self.control.apply(self.small)
        return self.small["metadata"]["name"]

    def refusal_to_delete_small(self):
        protected = "metadata.labels[crossplane.io/in-use]"
        self.until(lambda: get(self.control.get(*where(self.small)), protected))
        with pytest.raises(ApiError, match="in-use") as refusal:
            self.control.delete(*where(self.small))
        return refusal.value.code

    def live(self):
        return self.control.get(*where(self.xr))

    def status(self, path=""):
        return get(self.live(), f"status.{path}")

    def phase(self, name="gpu"):
        return self.status(f"schedulablePools[{name}].phase")

    def reasons(self):
        return {problem["reason"] for problem in self.status("problems") or []}

    def pools(self, name="gpu"):
        everything = self.control.items(*POOL, HOME)
        found = [p for p in everything if get(p, "metadata.labels[modelplane.ai/pool]") == name]
        return {int(get(p, "metadata.labels[modelplane.ai/generation]")): p for p in found}

    def dying(self, name="gpu"):
        return {n for n, p in self.pools(name).items() if get(p, "metadata.deletionTimestamp")}

    def provide(self, generation, nodes, name="gpu"):
        """Report the pool as GKE's provider does: Ready, at a size that is only a target."""
        body = self.until(lambda: self.pools(name).get(generation))
        self.control.patch(where(body), {"metadata": {"finalizers": ["cloud.example.com/nodes"]}})
        since = {"reason": "Available", "lastTransitionTime": "2026-01-01T00:00:00Z"}
        conditions = [{"type": kind, "status": "True", **since} for kind in ("Ready", "Synced")]
        self.control.set_status(
            where(body), {"atProvider": {"nodeCount": nodes}, "conditions": conditions}
        )

    def add_nodes(self, generation, numbers, name="gpu"):
        cloud_name = get(self.pools(name)[generation], EXTERNAL_NAME)
        taint = {"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}
        room = {"cpu": "8", "memory": "32Gi", "pods": "110"}
        for number in numbers:
            metadata = {"name": f"{cloud_name}-{number}", "labels": {NODE_LABEL: cloud_name}}
            node = {"metadata": metadata, "spec": {"taints": [taint]}, "status": {"capacity": room}}
            self.workload.create({"apiVersion": "v1", "kind": "Node", **node})

    def start_pods(self):
        """As kubelets would, for the pods that the real scheduler has bound."""
        running = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        for pod in self.workload.items("v1", "Pod", "kube-system"):
            if get(pod, "spec.nodeName") and get(pod, "status.phase") == "Pending":
                self.workload.set_status(where(pod), running)

    def finish_deleting(self, generation, name="gpu"):
        self.until(lambda: generation in self.dying(name))
        self.control.patch(where(self.pools(name)[generation]), {"metadata": {"finalizers": None}})
        self.until(lambda: generation not in self.pools(name))

    def events(self, reason):
        found = self.control.items("v1", "Event")
        return " ".join(event["message"] for event in found if event["reason"] == reason)

    def until(self, probe):
        try:
            return self.control.wait(lambda: time.sleep(0.2) or self.start_pods() or probe(), 120)
        except TimeoutError as error:
            error.add_note(self.control.log("crossplane")[-3000:])
            raise

    def until_ready(self):
        self.until(lambda: is_true(self.live(), "Ready") and is_true(self.live(), "PoolsSettled"))

    def reconciles(self, count):
        """Let Crossplane run the pipeline that many more times."""

        def so_far():
            lines = self.control.log("crossplane").splitlines()
            return sum(
                "\tReconciling\t" in line and "composite/inferenceclusters" in line
                for line in lines
            )

        goal = so_far() + count + 1  # The log says when one starts.
        self.until(lambda: time.sleep(0.3) or so_far() >= goal)

    def in_workload(self, kind):
        return {item["metadata"]["name"]: item for item in self.workload.items(DRA, kind)}


@contextmanager
def living(*manifests):
    program("crossplane-core")
    crds = documents(reference("crds/container.gcp.m.upbound.io_nodepools.yaml"))
    with (
        loopback_only(),
        cluster(controllers=crossplane.CONTROLLERS) as control,
        cluster(scheduler=True, controllers=("daemonset", "garbage-collector")) as workload,
        crossplane.crossplane(control),
        crossplane.provider_kubernetes(control),
    ):
        life = Life(control, workload, *manifests)
        control.add_namespace(HOME)
        life.add_kubeconfig()
        with life.server:
            life.server.enter_context(crossplane.function(control, crossplane.register(control)))
            control.define(*crds, *documents(ROOT / "xrds"))
            for composition in documents(ROOT / "compositions"):
                if composition["spec"]["compositeTypeRef"]["kind"] == "InferenceCluster":
                    put(composition, "spec.pipeline[0].input.ttl", f"{TTL}s")
                control.apply(composition)
            yield life
