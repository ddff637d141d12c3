"""The rollout's conditions, each at its edge."""

from copy import deepcopy

import pytest

from function.core import names
from tests.lifecycle.pools import (
    AKS,
    CIVO,
    CREATE_FIRST,
    DELETE_FIRST,
    EKS,
    GKE,
    NEBIUS,
    NEW,
    OLD,
    THIRD,
    VULTR,
    approve,
    edit,
    grown,
    nodes,
    phase,
    record,
    replace_with_stock,
    running,
    token,
    unknown_machine,
)
from tests.sim.build import class_of, fleet, pool
from tests.sim.conditions import key_of, mark
from tests.sim.paths import get, put
from tests.sim.plane import Plane

COUNTS = "status.atProvider.manifest.status"


def short_successor(provider, old, stock, wanted, **fields):
    """A fixed pool of `old` nodes, whose successor has `stock` of the `wanted`."""
    plane = running(provider, nodeCount=old, replacement=CREATE_FIRST, **fields)
    replace_with_stock(plane, provider, stock, nodeCount=wanted)
    plane.settle()
    return plane


def ask_for(plane, machine, stock=0):
    """Edit the pool to a further machine."""
    plane.given[f"InferenceClass/{machine}"] = class_of("GKE", GKE.machines[1], machine)
    unknown_machine(plane, GKE, machine, machine)
    plane.machines.stock[machine] = stock
    edit(plane, className=machine)


def three_generations(stock):
    plane = short_successor(GKE, 2, 6, 8)
    ask_for(plane, "third", stock)
    plane.settle()
    assert nodes(plane) == {OLD: 2, NEW: 6, THIRD: stock}
    return plane


def needed(plane):
    return plane.status_of("gpu")["replacement"]["neededNodes"]


# Which successors are spare.


def test_any_older_generation_can_make_up_for_a_successor():
    plane = three_generations(stock=3)
    ask_for(plane, "fourth")
    assert set(plane.reconcile().resources) & {NEW, THIRD} == {NEW}


def test_a_single_node_is_not_given_up_uncounted():
    plane = short_successor(GKE, 2, 1, 2)
    edit(plane, className="small")
    assert NEW in plane.reconcile().resources


def test_a_successor_that_once_had_its_nodes_is_not_given_up_when_counting_fails():
    plane = running(GKE, nodeCount=2, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.tick()
    edit(plane, replacement=None)
    plane.settle()
    plane.workload.reachable = False
    plane.settle()
    edit(plane, className="small")
    plane.settle()
    assert nodes(plane) == {OLD: 2, NEW: 2}


def test_nor_is_one_that_may_be_the_larger_and_then_the_next_does_not_wait_for_a_count():
    plane = short_successor(GKE, 2, 6, 8)
    ask_for(plane, "third")
    plane.fail("probe/gpu/2", "connection refused", ready=False)
    assert {NEW, THIRD} <= set(plane.reconcile().resources)


def test_nor_does_it_wait_for_a_count_that_cannot_be_started():
    plane = running(GKE, nodeCount=2, replacement=CREATE_FIRST)
    edit(plane, className="large", nodeCount=8)
    plane.reconcile()
    plane.fail(NEW, "cannot get ProviderConfig", ready=False)
    ask_for(plane, "third")
    assert {NEW, THIRD} <= set(plane.reconcile().resources)


@pytest.mark.parametrize("uncounted", [False, True])
def test_a_refused_successor_is_spare_even_beside_an_empty_pool(uncounted):
    plane = running(GKE, nodeCount=0, replacement=CREATE_FIRST)
    plane.workload.forbids_daemon_sets = uncounted
    plane.out_of_stock.add(NEW)
    edit(plane, className="large", nodeCount=8)
    plane.settle()
    ask_for(plane, "third")
    assert NEW not in plane.reconcile().resources


def test_a_count_that_is_awaited_is_named_before_a_deletion_that_is():
    plane = three_generations(stock=0)
    ask_for(plane, "fourth")
    plane.settle(delete=False)
    del plane.probes["probe/gpu/1"]["status"]
    assert "have not been counted" in plane.reconcile().problem("Replacing")


@pytest.mark.parametrize(("machine", "left"), [("fourth", set()), ("large", {NEW})])
def test_deleting_first_takes_a_spare_successor_in_the_same_step(machine, left):
    plane = three_generations(stock=0)
    ask_for(plane, "fourth")
    edit(plane, className=machine, replacement=DELETE_FIRST)
    plane.reconcile()
    assert set(plane.pools) == left
    assert "the policy DeleteFirst says" in str(plane.events)


@pytest.mark.parametrize("replacement", [{}, DELETE_FIRST], ids=str)
def test_of_two_generations_with_the_wanted_recipe_the_one_with_nodes_stays(replacement):
    plane = running(GKE, nodeCount=4, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.settle()
    plane.real(NEW).seeking, plane.real(NEW).nodes = False, 0
    edit(plane, replacement=replacement)
    plane.restore()
    late, plane.detached = plane.detached, []
    plane.settle()
    plane.detached += [body for body in late if key_of(body) == NEW]
    plane.settle()
    assert nodes(plane) == {OLD: 4}


# How many nodes are needed.


def test_a_fixed_pool_passes_on_its_count_whatever_is_reported_and_whatever_status_says():
    plane = running(GKE, nodeCount=5, replacement=CREATE_FIRST)
    put(plane.composed[OLD], "status.atProvider.nodeCount", 2)
    del plane.xr["status"]
    edit(plane, className="large", nodeCount=1, maxNodeCount=8)
    assert get(plane.reconcile().resources[NEW], "spec.forProvider.initialNodeCount") == 5


def test_an_empty_pool_needs_no_node_unless_its_successor_was_asked_for_some():
    plane = running(GKE, nodeCount=0, maxNodeCount=8, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 0)
    for _ in range(2):
        plane.reconcile()
        assert needed(plane) == 0
    put(plane.composed[NEW], "status.atProvider.nodeCount", 4)
    plane.reconcile()
    assert needed(plane) == 1


def test_a_fixed_successor_does_not_wait_for_the_old_pool_to_be_counted():
    plane = grown(GKE, 3, replacement=CREATE_FIRST)
    run = plane.workload.run
    plane.workload.run = lambda body, source: key_of(body) == "probe/gpu/1" or run(body, source)
    edit(plane, className="large", maxNodeCount=None, nodeCount=3)
    plane.settle()
    assert nodes(plane) == {NEW: 3}


def test_a_fixed_pool_can_be_shrunk_to_one_node():
    plane = running(GKE, nodeCount=5)
    edit(plane, nodeCount=1)
    plane.settle()
    assert nodes(plane) == {OLD: 1}


def test_a_pool_that_was_refused_has_no_nodes_to_shrink():
    plane = Plane(*fleet(GKE, pool(GKE, maxNodeCount=8)))
    plane.out_of_stock.add(OLD)
    plane.settle()
    edit(plane, maxNodeCount=None)
    plane.settle()
    assert (phase(plane), plane.status_of("gpu")["maxNodes"]) == ("Failing", 1)


def test_a_pool_whose_update_was_refused_still_has_nodes_to_shrink():
    plane = grown(GKE, 5)
    mark(plane.composed[OLD], plane.machines.now, "LastAsyncOperation", False, "quota exceeded")
    edit(plane, maxNodeCount=None)
    assert get(plane.reconcile().resources[OLD], "spec.forProvider.nodeCount") is None


# What a provider says.


def test_a_successor_that_the_cloud_calls_degraded_does_not_take_over_although_it_is_counted():
    plane = short_successor(EKS, 2, 0, 2)
    put(plane.probes["probe/gpu/2"], COUNTS, {"numberReady": 2})
    for condition in ("Ready", "Synced", "LastAsyncOperation"):
        mark(plane.composed[NEW], plane.machines.now, condition, True)
    for state, stays in (("DEGRADED", True), ("ACTIVE", False)):
        put(plane.composed[NEW], "status.atProvider.status", state)
        assert (OLD in plane.reconcile().resources) == stays


def test_a_pool_is_provisioning_until_its_provider_says_ready_and_failing_if_it_fails():
    plane = running(GKE)
    mark(plane.composed[OLD], plane.machines.now, "Ready", False)
    plane.reconcile()
    assert phase(plane) == "Provisioning"
    plane.fail(OLD, "token expired", ready=True)
    plane.reconcile()
    assert phase(plane) == "Failing"


def test_a_pool_that_has_once_had_its_nodes_is_ready_with_its_minimum():
    plane = running(VULTR, nodeCount=4, minNodeCount=1, maxNodeCount=8)
    plane.preempt(OLD, 2)
    plane.settle()
    assert phase(plane) == "Ready"


# What a probe says.


@pytest.mark.parametrize(
    ("counts", "ready"),
    [({"desiredNumberScheduled": 1}, 0), ({"numberReady": 1}, 1), ({"observedGeneration": 1}, 0)],
    ids=str,
)
def test_any_sign_of_the_daemon_sets_controller_makes_a_count(counts, ready):
    plane = short_successor(GKE, 2, 0, 2)
    put(plane.probes["probe/gpu/2"], COUNTS, counts)
    plane.reconcile()
    assert plane.status_of("gpu")["replacement"]["readyNodes"] == ready


def test_a_probe_that_is_being_deleted_is_not_believed():
    plane = short_successor(GKE, 2, 0, 2)
    put(plane.probes["probe/gpu/2"], COUNTS, {"numberReady": 2})
    put(plane.probes["probe/gpu/2"], "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
    assert OLD in plane.reconcile().resources


def test_a_pool_that_awaits_approval_is_not_probed():
    plane = grown(GKE, 3)
    edit(plane, className="large")
    plane.settle()
    assert plane.probes == {}


def test_a_pool_that_cannot_be_counted_is_not_held_at_its_size_but_stays_in_doubt():
    plane = grown(GKE, 5, replacement=DELETE_FIRST)
    plane.workload.forbids_daemon_sets = True
    edit(plane, className="large")
    assert "ProbeFailed" in plane.settle().reasons
    assert plane.real(NEW).bounds == (1, 8)
    edit(plane, replacement={"approve": "delete-from-long-ago"})
    assert "ProbeFailed" in plane.settle().reasons


# Deadlines and tokens.


def test_a_pool_that_is_not_being_replaced_has_no_deadline():
    plane = Plane(*fleet(NEBIUS))
    plane.settings = {"ttl": "1h"}
    assert plane.wait(5).ttl == 3600


def test_a_pool_that_is_gone_back_to_stalls_too_and_no_token_deletes_it():
    plane = short_successor(AKS, 4, 3, 4)
    plane.preempt(OLD, 1)
    edit(plane, className="small")
    assert "deletes generation 2 now" in plane.wait(30).problem("ReplacementStalled")
    approve(plane)
    plane.settle()
    assert nodes(plane) == {OLD: 1}
    assert "its token says" in str(plane.events)


def test_a_node_group_that_has_failed_is_stuck_without_being_counted():
    plane = running(EKS, replacement=CREATE_FIRST)
    plane.workload.forbids_daemon_sets = True
    replace_with_stock(plane, EKS, 0)
    plane.settle()
    approve(plane)
    plane.settle(delete=False)
    plane.dying = [body for body in plane.dying if key_of(body) != NEW]
    plane.settle(delete=False)  # The room that it waits for is the old generation's.
    assert plane.pools == {}


def test_a_token_survives_naming_the_cluster_as_does_one_that_0_1_0_offered_for_both():
    manifests = fleet(CIVO)
    plane = Plane(put(manifests[0], "spec.cluster.civo.clusterId", None), *manifests[1:])
    plane.settle()
    edit(plane, className="large")
    offered = plane.settle() and token(plane)
    plane.set("spec.cluster.civo.clusterId", "1234")
    usual = {"architecture": "amd64", "gpuVendor": "nvidia", "diskSizeGb": None, "zones": []}
    usual |= {"capacityType": "OnDemand", "reservation": {}, "region": "LON1"}
    old, new = (usual | {"machine": machine} for machine in CIVO.machines)
    released = f"replace-{names.digest('prod', 'gpu', 1, old, new | {'clusterId': '1234'})}"
    for approval in (offered, released):
        attempt = deepcopy(plane)
        edit(attempt, replacement={"approve": approval})
        assert NEW in attempt.reconcile().resources


# The step in which a generation goes.


def test_status_moves_on_to_the_successor_in_the_step_that_deletes_the_old():
    plane = short_successor(GKE, 2, 0, 2)
    put(plane.probes["probe/gpu/2"], COUNTS, {"numberReady": 2})
    plane.reconcile()
    assert (plane.status_of("gpu")["generation"], phase(plane)) == (2, "Ready")


def test_a_successor_is_out_of_doubt_as_soon_as_the_pool_needs_no_more_than_it_has():
    plane = grown(GKE, 5, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 3)
    plane.settle()
    assert plane.status_of("gpu")["error"]
    plane.autoscale(OLD, 3)
    put(plane.composed[OLD], "status.atProvider.nodeCount", 3)
    put(plane.probes["probe/gpu/1"], COUNTS, {"numberReady": 3})
    assert OLD not in plane.reconcile().resources
    assert "error" not in plane.status_of("gpu")


def test_a_generation_keeps_its_protection_until_it_can_be_deleted():
    plane = short_successor(GKE, 2, 0, 2, deletionPolicy="Protect")
    plane.detached.append(plane.composed.pop(NEW))
    edit(plane, className="small")
    plane.reconcile()
    assert record(plane, NEW)["deletionPolicy"] == "Protect"
