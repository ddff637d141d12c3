"""The suite that every cloud passes."""

import re

import pytest

from function.clouds import CLOUDS
from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import get
from tests.sim.plane import Plane

OLD, NEW, THIRD = "pool/gpu/1", "pool/gpu/2", "pool/gpu/3"
ENTRY = "spec.nodePools[gpu]"


@pytest.fixture(params=PROVIDERS, ids=lambda provider: provider.source)
def provider(request):
    return request.param


def running(provider, **fields):
    plane = Plane(*fleet(provider, pool(provider, **fields)))
    assert plane.settle().ready
    return plane


def autoscaled(provider, policy):
    """Grown from one node to three."""
    plane = running(provider, maxNodeCount=6, replacement={"policy": policy})
    plane.autoscale(OLD, 3)
    return plane


def test_the_suite_has_every_cloud():
    assert {provider.source for provider in PROVIDERS} == set(CLOUDS)


def test_a_pool_has_the_nodes_that_were_asked_for(provider):
    plane = running(provider, nodeCount=3)
    assert plane.nodes(OLD) == 3
    status = plane.status_of("gpu")
    assert (status["phase"], status["observedNodes"], status["nodes"]) == ("Ready", 3, 3)
    assert status["cloudName"] == get(plane.pools[OLD], provider.name)


def test_the_xr_is_not_ready_until_its_pool_is(provider):
    plane = Plane(*fleet(provider))
    plane.out_of_stock.add(OLD)
    assert not plane.settle().ready


def test_names_fit_the_cloud_and_differ_however_alike_the_pools_are(provider):
    names = ["gpu-a100-east", "gpu-a100-east-2", "8x", "system", "a" * 40, "a" * 39 + "b"]
    pools = [pool(provider, name) for name in names]
    bodies = [
        body
        for cluster in ("prod", "prod.eu", "p" * 63)
        for plane in [Plane(*fleet(provider, *pools, name=cluster))]
        for body in (plane.reconcile() and plane.pools).values()
    ]
    for path, rule in ((provider.name, provider.name_rule), ("metadata.name", "[-a-z0-9]{1,63}")):
        given = {get(body, path) for body in bodies}
        assert len(given) == 3 * len(names)
        assert all(re.fullmatch(rule, name) for name in given)


def test_an_unnamed_cluster_is_found_by_label(provider):
    plane = Plane(*fleet(provider))
    plane.set(
        f"spec.cluster.{provider.source.lower()}.{CLOUDS[provider.source].cluster_field}", None
    )
    fields = plane.reconcile().resources[OLD]["spec"]["forProvider"]
    (selector,) = (v for k, v in fields.items() if k.endswith("Selector") and "subnet" not in k)
    assert selector == {"matchLabels": {"modelplane.ai/cluster": "prod"}}


def test_the_clusters_version_never_reaches_a_pool(provider):
    assert "1.36" not in str(running(provider).pools[OLD])


def test_counts_labels_and_taints_change_in_place(provider):
    plane = running(provider)
    plane.set(f"{ENTRY}.nodeCount", 2)
    plane.set(f"{ENTRY}.labels", {"team": "vision"})
    plane.set(f"{ENTRY}.taints", [{"key": "only", "value": "us", "effect": "NoExecute"}])
    plane.settle()
    fields = plane.pools[OLD]["spec"]["forProvider"]
    assert (list(plane.pools), plane.nodes(OLD)) == ([OLD], 2)
    assert "vision" in str(get(fields, provider.labels))
    assert "modelplane.ai/pool" in str(get(fields, provider.labels))
    assert "only" in str(get(fields, provider.taints))
    toleration = {"key": "only", "operator": "Exists", "effect": "NoExecute"}
    assert toleration in plane.status_of("gpu")["pod"]["tolerations"]


def test_an_autoscaler_is_never_fought(provider):
    plane = autoscaled(provider, "Manual")
    plane.set(f"{ENTRY}.maxNodeCount", 8)
    plane.settle()
    assert plane.nodes(OLD) == 3
    assert get(plane.pools[OLD], f"spec.forProvider.{provider.size}") is None


def test_a_new_machine_waits_for_approval_while_the_pool_stays_scalable(provider):
    plane = running(provider)
    plane.set(f"{ENTRY}.className", "large")
    plane.set(f"{ENTRY}.nodeCount", 2)
    reply = plane.settle()
    assert (list(plane.pools), plane.nodes(OLD)) == ([OLD], 2)
    assert reply.status["deviceClassNames"] == ["small"]
    assert "ReplacementNeedsApproval" in reply.reasons
    replacement = plane.status_of("gpu")["replacement"]
    assert 'machine: "{}" -> "{}"'.format(*provider.machines) in replacement["changes"]

    plane.set(f"{ENTRY}.replacement.approve", replacement["token"])
    assert plane.settle().status["deviceClassNames"] == ["large"]
    assert (list(plane.pools), plane.nodes(NEW)) == ([NEW], 2)


def test_a_token_approves_one_change_once(provider):
    plane = running(provider)
    plane.set(f"{ENTRY}.className", "large")
    plane.settle()
    plane.set(f"{ENTRY}.replacement.approve", plane.status_of("gpu")["replacement"]["token"])
    plane.settle()
    plane.set(f"{ENTRY}.className", "small")
    plane.settle()
    assert (list(plane.pools), plane.status_of("gpu")["phase"]) == ([NEW], "AwaitingApproval")


def test_create_first_releases_the_old_only_when_the_new_has_its_nodes(provider):
    plane = autoscaled(provider, "CreateFirst")
    plane.set(f"{ENTRY}.className", "large")
    plane.reconcile()
    plane.provide()
    assert plane.nodes(NEW) == 3

    plane.autoscale(NEW, 2)
    assert plane.reconcile().status["deviceClassNames"] == ["large", "small"]
    assert list(plane.pools) == [OLD, NEW]

    plane.autoscale(NEW, 3)
    plane.settle()
    assert (list(plane.pools), plane.nodes(NEW)) == ([NEW], 3)
    assert "modelplane.ai/pool" in str(plane.pools[NEW]["spec"])
    assert plane.status_of("gpu")["minNodes"] == 1


def test_a_stock_out_leaves_the_old_alone_and_shows_the_clouds_message(provider):
    plane = autoscaled(provider, "CreateFirst")
    before = plane.settle().resources[OLD]
    plane.out_of_stock.add(NEW)
    plane.set(f"{ENTRY}.className", "large")
    assert plane.settle().resources[OLD] == before
    assert plane.status_of("gpu")["error"] == "the zone is out of GPUs"

    plane.set(f"{ENTRY}.className", "small")
    assert plane.settle().ready
    assert (list(plane.pools), plane.nodes(OLD)) == ([OLD], 3)


def test_editing_again_midway_never_makes_a_third(provider):
    plane = autoscaled(provider, "CreateFirst")
    plane.out_of_stock.add(NEW)
    plane.set(f"{ENTRY}.className", "large")
    plane.settle()
    other = CLOUDS[provider.source].machine_block(f"{provider.machines[1]}-next")
    for field, value in other.items():
        path = f"spec.provisioning.{provider.source.lower()}.{field}"
        plane.set(path, value, "InferenceClass/large")
    plane.settle(delete=False)
    assert list(plane.pools) == [OLD]
    plane.settle()
    assert list(plane.pools) == [THIRD]


def test_delete_first_waits_until_the_old_is_gone(provider):
    plane = running(provider, replacement={"policy": "DeleteFirst"})
    plane.set(f"{ENTRY}.className", "large")
    waiting = plane.settle(delete=False)
    assert (plane.pools, waiting.ready, waiting.ttl) == ({}, False, 5)
    assert (plane.settle().ttl, list(plane.pools)) == (60, [NEW])


def test_a_pool_added_again_does_not_take_the_dying_ones_name(provider):
    plane = running(provider)
    plane.set("spec.nodePools", None)
    plane.settle(delete=False)
    plane.set("spec.nodePools", [pool(provider)])
    plane.settle(delete=False)
    assert list(plane.pools) == [NEW]


def test_a_missing_class_holds_the_pool_exactly_as_it_was(provider):
    plane = autoscaled(provider, "DeleteFirst")
    before = plane.settle().resources
    del plane.given["InferenceClass/small"]
    plane.restart()
    reply = plane.settle()
    assert (reply.resources, reply.ready, plane.nodes(OLD)) == (before, False, 3)


def test_a_pool_that_is_ready_but_not_synced_is_a_problem(provider):
    plane = running(provider)
    plane.fail(OLD, "quota exceeded", ready=True)
    reply = plane.reconcile()
    assert (reply.ready, plane.status_of("gpu")["phase"]) == (False, "Failing")
    assert any("quota exceeded" in problem["message"] for problem in reply.problems)
