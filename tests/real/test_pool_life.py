"""One pool's whole life on real Crossplane and provider-kubernetes, with a second API server as
the workload cluster. The test plays the cloud. Each test goes on from where the last one ended.
"""

import time
from contextlib import ExitStack

import pytest

from tests.rig import crossplane
from tests.rig.files import documents
from tests.rig.kube import ApiError, cluster, is_true, where
from tests.rig.network import loopback_only
from tests.rig.programs import ROOT, program, reference
from tests.sim.build import fleet, pool
from tests.sim.clouds import BY_SOURCE
from tests.sim.paths import get, put

GKE = BY_SOURCE["GKE"]
HOME = "modelplane-system"
POOL = ("container.gcp.m.upbound.io/v1beta1", "NodePool")
OBJECT = ("kubernetes.m.crossplane.io/v1alpha1", "Object")
DRA = "resource.k8s.io/v1"
ENTRY = "spec.nodePools[gpu]"
CLAIM = {"name": "model", "devices": [{"name": "gpu"}]}
TTL = 2


class Life:
    def __init__(self, control, workload):
        self.control, self.workload = control, workload
        self.xr, self.small, self.large = fleet(GKE, pool(GKE, maxNodeCount=6), claims=[CLAIM])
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

    def phase(self):
        return self.status("schedulablePools[gpu].phase")

    def reasons(self):
        return {problem["reason"] for problem in self.status("problems") or []}

    def pools(self):
        found = self.control.items(*POOL, HOME)
        return {int(get(p, "metadata.labels[modelplane.ai/generation]")): p for p in found}

    def dying(self):
        return {n for n, body in self.pools().items() if get(body, "metadata.deletionTimestamp")}

    def provide(self, generation, nodes):
        body = self.until(lambda: self.pools().get(generation))
        self.control.patch(where(body), {"metadata": {"finalizers": ["cloud.example.com/nodes"]}})
        since = {"reason": "Available", "lastTransitionTime": "2026-01-01T00:00:00Z"}
        conditions = [{"type": kind, "status": "True", **since} for kind in ("Ready", "Synced")]
        self.control.set_status(
            where(body), {"atProvider": {"nodeCount": nodes}, "conditions": conditions}
        )

    def finish_deleting(self, generation):
        self.until(lambda: generation in self.dying())
        self.control.patch(where(self.pools()[generation]), {"metadata": {"finalizers": None}})
        self.until(lambda: generation not in self.pools())

    def until(self, probe):
        try:
            return self.control.wait(probe, 90)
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


@pytest.fixture(scope="module")
def life():
    program("crossplane-core")
    crds = documents(reference("crds/container.gcp.m.upbound.io_nodepools.yaml"))
    with (
        loopback_only(),
        cluster(controllers=crossplane.CONTROLLERS) as control,
        cluster() as workload,
        crossplane.crossplane(control),
        crossplane.provider_kubernetes(control),
    ):
        life = Life(control, workload)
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


def test_it_is_created_becomes_ready_and_goes_quiet(life):
    for body in (life.small, life.large, life.xr):
        life.until(lambda body=body: life.control.apply(body))
    life.until(life.pools)
    assert not is_true(life.live(), "Ready")
    life.provide(1, nodes=1)
    life.until_ready()
    assert set(life.in_workload("DeviceClass")) == {"small"}
    assert set(life.in_workload("ResourceClaimTemplate")) == {"small-1", "small-node", "model"}
    life.until(lambda: is_true(life.control.get(*where(life.small)), "Ready"))

    def versions():
        composed = [life.pools()[1], *life.control.items(*OBJECT, HOME)]
        return [get(body, "metadata.resourceVersion") for body in (life.live(), *composed)]

    def quiet():
        before = versions()
        life.reconciles(3)
        return versions() == before

    assert life.until(quiet)


def test_an_autoscalers_resize_is_left_alone(life):
    before = life.pools()[1]["spec"]
    life.provide(1, nodes=4)
    life.until(lambda: life.status("schedulablePools[gpu].observedNodes") == 4)
    assert life.pools()[1]["spec"] == before


def test_a_mistyped_class_deletes_nothing_and_the_xr_says_so(life):
    life.edit(f"{ENTRY}.className", "smal")
    life.until(lambda: "ClassNotFound" in life.reasons() and not is_true(life.live(), "Ready"))
    life.reconciles(2)
    assert (list(life.pools()), life.dying()) == ([1], set())
    assert len(life.in_workload("ResourceClaimTemplate")) == 3
    life.edit(f"{ENTRY}.className", "small")
    life.until_ready()


def test_a_class_in_use_cannot_be_deleted(life):
    assert life.refusal_to_delete_small() == 409


def test_after_a_restart_an_edited_class_arrives_within_the_ttl(life):
    life.server.close()
    life.server.enter_context(crossplane.function(life.control, crossplane.FUNCTION))
    life.control.apply(put(life.small, "spec.devices[gpu].attributes.brand", {"string": "Nvidia"}))
    life.until(lambda: "brand" in str(life.in_workload("DeviceClass")["small"]["spec"]))
    life.until_ready()
    assert (list(life.pools()), life.dying()) == ([1], set())


def test_create_first(life):
    put(life.xr, f"{ENTRY}.replacement.policy", "CreateFirst")
    life.edit(f"{ENTRY}.className", "large")
    assert get(life.until(lambda: life.pools().get(2)), "spec.forProvider.initialNodeCount") == 4
    life.provide(2, nodes=3)
    life.until(lambda: set(life.in_workload("DeviceClass")) == {"small", "large"})
    life.reconciles(2)
    assert life.dying() == set()
    life.provide(2, nodes=4)
    life.finish_deleting(1)
    life.until(lambda: set(life.in_workload("DeviceClass")) == {"large"})
    life.until_ready()


def test_the_refused_deletion_is_replayed_once_no_pool_uses_the_class(life):
    life.until(lambda: not life.control.exists(*where(life.small)))
    assert life.control.exists(*where(life.large))


def test_delete_first_waits_for_an_object_that_has_left_observed(life):
    put(life.xr, f"{ENTRY}.replacement.policy", "DeleteFirst")
    life.edit(f"{ENTRY}.className", life.remake_small())
    life.until(lambda: life.dying() == {2} and life.phase() == "Replacing")
    life.reconciles(3)
    assert list(life.pools()) == [2]
    assert "crossplane.io/composite" not in life.pools()[2]["metadata"]["labels"]
    life.until(lambda: not is_true(life.live(), "Ready"))
    life.finish_deleting(2)
    life.provide(3, nodes=1)
    life.until_ready()


def test_a_pool_removed_and_added_at_once_is_not_mistaken_for_the_dying_one(life):
    entries = life.xr["spec"]["nodePools"]
    life.edit("spec.nodePools", None)
    life.until(lambda: life.dying() == {3})
    life.edit("spec.nodePools", put(entries, "[gpu].replacement", None))
    life.until(lambda: 4 in life.pools() and life.phase() == "Provisioning")
    life.reconciles(2)
    assert is_true(life.pools()[3], "Ready")
    life.until(lambda: not is_true(life.live(), "Ready"))
    life.provide(4, nodes=1)
    life.finish_deleting(3)
    life.until_ready()


def test_an_edited_claim_is_remade_and_its_object_never_fails(life):
    old = life.in_workload("ResourceClaimTemplate")["model"]
    life.edit("spec.claims[model].devices[gpu].name", "card")

    def remade():
        assert "ProviderError" not in life.reasons()
        new = life.in_workload("ResourceClaimTemplate").get("model", old)
        return new["metadata"]["uid"] != old["metadata"]["uid"] and new

    assert get(life.until(remade), "spec.spec.devices.requests[0].name") == "card"
    life.until_ready()


@pytest.mark.parametrize("propagation", ["Background", "Foreground"])
def test_deleting_the_xr_leaves_nothing_but_the_cluster(life, propagation):
    control = life.control
    if not control.exists(*where(life.xr)):
        # A replayed deletion goes by name, and would hit the new XR's ProviderConfig.
        life.xr["metadata"]["name"] += "-again"
        life.add_kubeconfig()
        life.edit(f"{ENTRY}.className", life.remake_small())
        life.provide(1, nodes=1)
        life.until_ready()
    assert life.refusal_to_delete_small() == 409
    control.delete(*where(life.xr), propagationPolicy=propagation)
    life.finish_deleting(max(life.pools()))

    usages = [("protection.crossplane.io/v1beta1", kind) for kind in ("Usage", "ClusterUsage")]
    kinds = [OBJECT, (OBJECT[0], "ProviderConfig"), where(life.xr)[:2], *usages]
    life.until(lambda: not any(control.items(*kind, HOME) for kind in kinds))
    assert life.in_workload("DeviceClass") == life.in_workload("ResourceClaimTemplate") == {}
    assert control.exists(*where(life.secret))
    # The refused deletion is replayed once nothing uses the class.
    life.until(lambda: not control.exists(*where(life.small)))
