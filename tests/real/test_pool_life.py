"""One pool's whole life on real Crossplane. Each test goes on from where the last one ended."""

import pytest

from tests.real.life import ENTRY, GKE, HOME, OBJECT, living
from tests.rig import crossplane
from tests.rig.kube import is_true, where
from tests.sim.build import fleet, pool
from tests.sim.paths import get, put

CLAIM = {"name": "model", "devices": [{"name": "gpu"}]}


@pytest.fixture(scope="module")
def life():
    with living(*fleet(GKE, pool(GKE, maxNodeCount=6), claims=[CLAIM])) as life:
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
    life.provide(2, nodes=4)
    life.until(lambda: set(life.in_workload("DeviceClass")) == {"small", "large"})
    life.reconciles(2)
    assert life.dying() == set()
    life.add_nodes(2, range(4))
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
    life.provide(3, nodes=4)
    life.add_nodes(3, range(4))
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
    life.provide(4, nodes=4)
    life.add_nodes(4, range(4))  # It takes over the size if status had not seen the removal yet.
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
