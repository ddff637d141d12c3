"""Two ordinary things at once: a restore and a replacement, a rename and a removal, and so on."""

import pytest

from tests.lifecycle.pools import (
    AKS,
    CREATE_FIRST,
    DELETE_FIRST,
    EKS,
    ENTRY,
    GKE,
    NEW,
    OLD,
    THIRD,
    approve,
    edit,
    grown,
    nodes,
    on,
    phase,
    replace_with_stock,
    running,
)
from tests.sim.build import pool
from tests.sim.conditions import key_of


@on("GKE", "EKS", "Nebius")
@pytest.mark.parametrize("replacement", [{}, CREATE_FIRST, DELETE_FIRST], ids=str)
@pytest.mark.parametrize("stock", [4, 100])
def test_an_xr_that_is_restored_before_its_pool_keeps_that_pool(provider, replacement, stock):
    plane = running(provider, nodeCount=4, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.settle()
    plane.machines.stock[provider.machines[1]] = stock
    edit(plane, replacement=replacement)
    plane.restore()
    late, plane.detached = plane.detached, []
    plane.wait(1)
    plane.detached += [body for body in late if key_of(body) == NEW]
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 4}


@on("GKE", "EKS", "Nebius")
@pytest.mark.parametrize("then", ["undo", "undo to DeleteFirst", "edit again"])
def test_a_successor_is_not_abandoned_for_a_pool_that_was_preempted(provider, then):
    plane = running(provider, nodeCount=8, capacityType="Spot", replacement=CREATE_FIRST)
    plane.preempt(OLD, 0)
    replace_with_stock(plane, provider, 6, capacityType="OnDemand")
    plane.settle()
    edit(plane, capacityType="Spot", className="large" if then == "edit again" else "small")
    edit(plane, replacement=DELETE_FIRST if "DeleteFirst" in then else CREATE_FIRST)
    assert not plane.settle().ready
    assert (plane.nodes(NEW), plane.losses) == (6, [])


def test_an_undo_counts_the_old_pool_before_it_deletes_a_successor_with_nodes():
    plane = running(GKE, nodeCount=4, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 3)
    plane.settle()
    plane.events.clear()
    edit(plane, className="small")
    assert NEW in plane.reconcile().resources
    assert plane.settle().ready
    assert (nodes(plane), plane.probes) == ({OLD: 4}, {})
    assert "ReplacementStalled" not in {event.reason for event in plane.events}


def test_so_does_another_edit_and_the_next_successor_waits_for_that():
    plane = running(GKE, nodeCount=4, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 3)
    plane.settle()
    edit(plane, className="small", capacityType="Spot")
    while NEW in plane.pools:
        assert THIRD not in plane.pools
        plane.tick()
    plane.settle()
    assert nodes(plane) == {THIRD: 4}


def test_if_nothing_can_be_counted_an_undo_is_taken_at_its_word():
    plane = running(GKE, nodeCount=4, replacement=CREATE_FIRST)
    plane.workload.forbids_daemon_sets = True
    edit(plane, className="large")
    plane.settle()
    edit(plane, className="small")
    plane.settle()
    assert nodes(plane) == {OLD: 4}


@pytest.mark.parametrize("retained", ["gpu", "unrelated"])
def test_a_previous_name_that_was_left_in_is_harmless_between_generations(retained):
    plane = running(GKE, nodeCount=3, replacement=DELETE_FIRST)
    edit(plane, previousName="gpu")
    plane.set(f"{ENTRY}.name", "h100")
    for entry in (None, pool(GKE, retained, nodeCount=6, deletionPolicy="Protect"), None):
        plane.set(f"spec.nodePools[{retained}]", entry)
        plane.settle()
    edit(plane, "h100", className="large")
    plane.settle()
    assert (sorted(nodes(plane).values()), plane.losses) == ([3, 6], [("deleted", OLD)])
    assert (phase(plane, "h100"), phase(plane, retained)) == ("Ready", "Retained")


@pytest.mark.parametrize("replacement", [CREATE_FIRST, DELETE_FIRST], ids=str)
def test_a_replacement_does_not_shrink_a_pool_to_a_count_that_nobody_chose(replacement):
    plane = grown(GKE, 7, replacement=replacement)
    edit(plane, maxNodeCount=None, className="large")
    assert "fixed at 1" in plane.settle().problem("ReplacementNeedsApproval")
    assert nodes(plane) == {OLD: 7}
    approve(plane)
    plane.settle()
    assert nodes(plane) == {NEW: 1}


def test_nor_does_a_failed_read_after_a_restore():
    plane = grown(GKE, 7)
    edit(plane, maxNodeCount=None)
    plane.settle()
    plane.restore()
    plane.reconcile()
    plane.fail(OLD, "cannot get ProviderConfig", ready=False)
    plane.settle()
    assert nodes(plane) == {OLD: 7}


@on("GKE", "EKS", "Nebius")
def test_a_pool_that_is_renamed_without_previous_name_is_matched_before_it_goes(provider):
    plane = grown(provider, 2, nodeCount=0)
    plane.autoscale(OLD, 7)
    plane.set(f"{ENTRY}.name", "gpus")
    plane.settle()
    assert nodes(plane) == {"pool/gpus/1": 7}


def test_but_a_pool_of_another_machine_gets_only_the_nodes_that_it_asks_for():
    plane = grown(GKE, 7)
    plane.set("spec.nodePools", [pool(GKE, "other", "large", maxNodeCount=8)])
    plane.settle()
    assert nodes(plane) == {"pool/other/1": 1}


def test_a_later_policy_of_delete_does_not_reach_pools_that_are_retained():
    plane = running(GKE, pool(GKE, "other"))
    plane.set("spec.nodePools", None)
    plane.settle()
    plane.settings = {"deletionPolicy": "Delete"}
    plane.settle()
    assert len(nodes(plane)) == 2


def test_nor_does_protect_with_a_confirmation_reach_an_orphan():
    plane = running(GKE, spec={"deletionPolicy": "Orphan"})
    plane.xr["spec"] |= {"deletionPolicy": "Protect", "deletePools": ["gpu"], "nodePools": None}
    plane.settle()
    assert nodes(plane) == {OLD: 1}


def between_generations(*others):
    plane = running(GKE, *others, maxNodeCount=8, replacement=DELETE_FIRST)
    plane.autoscale(OLD, 6)
    plane.settle()
    edit(plane, className="large")
    plane.settle(delete=False)
    return plane


def test_a_pool_is_not_the_last_one_because_the_other_is_between_generations():
    plane = between_generations(pool(GKE, "other"))
    plane.set("spec.nodePools", None)
    plane.settle()
    assert nodes(plane) == {"pool/other/1": 1}


def test_a_size_outlasts_a_mistake_between_generations():
    plane = between_generations()
    for class_name in ("lagre", "large"):
        edit(plane, className=class_name)
        plane.settle()
    assert nodes(plane) == {NEW: 6}


def test_and_a_lost_status():
    plane = between_generations()
    del plane.xr["status"]
    plane.settle()
    assert nodes(plane) == {NEW: 6}


def test_a_pool_that_empties_overnight_is_not_traded_for_a_machine_with_no_stock():
    plane = grown(GKE, 4, nodeCount=0, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 0)
    plane.settle()
    plane.autoscale(OLD, 0)
    assert not plane.settle().ready
    assert list(nodes(plane)) == [OLD, NEW]


def test_a_pool_that_is_empty_throughout_is_simply_replaced():
    plane = running(GKE, nodeCount=0, maxNodeCount=4, replacement=CREATE_FIRST)
    edit(plane, className="large")
    assert plane.settle().ready
    assert nodes(plane) == {NEW: 0}


def test_an_image_that_cannot_be_pulled_does_not_make_a_full_pool_degraded():
    plane = grown(AKS, 3, replacement=CREATE_FIRST)
    plane.workload.pulls_images = False
    edit(plane, className="large")
    plane.wait(21)
    approve(plane)
    assert plane.settle().ready
    assert (plane.real(NEW).bounds, plane.probes) == ((1, 8), {})


def test_lowering_the_count_is_not_advised_for_a_successor_that_has_failed_for_good():
    plane = running(EKS, nodeCount=4, replacement=CREATE_FIRST)
    replace_with_stock(plane, EKS, 3)
    assert "lower" not in plane.wait(30).problem("ReplacementStalled")
