"""Replacing a pool under each policy, and editing it again midway."""

from tests.lifecycle.pools import (
    CIVO,
    CREATE_FIRST,
    DELETE_FIRST,
    EKS,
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
    reasons_for_deleting,
    replace_with_stock,
    running,
    token,
    unknown_machine,
)
from tests.sim.build import class_of, fleet, pool
from tests.sim.paths import put
from tests.sim.plane import Plane


def with_third_class(plane, provider):
    plane.given["InferenceClass/third"] = class_of(provider.source, provider.machines[1], "third")
    unknown_machine(plane, provider, class_name="third")


@on()
def test_manual_waits_for_its_token_and_then_creates_first(provider):
    plane = running(provider, nodeCount=2)
    edit(plane, className="large")
    reply = plane.settle()
    assert (reply.ready, reply.status["deviceClassNames"]) == (True, ["small"])
    assert token(plane) in reply.problem("ReplacementNeedsApproval")
    changes = plane.status_of("gpu")["replacement"]["changes"]
    assert 'machine: "{}" -> "{}"'.format(*provider.machines) in changes

    approve(plane)
    assert plane.reconcile().status["deviceClassNames"] == ["large", "small"]
    assert plane.settle().status["deviceClassNames"] == ["large"]
    assert (nodes(plane), plane.probes) == ({NEW: 2}, {})
    assert reasons_for_deleting(plane, OLD) == ["Replaced"]
    assert "replacement" not in plane.status_of("gpu")


def test_a_token_approves_one_change_once():
    plane, used = running(GKE), []
    for class_name in ("large", "small"):
        edit(plane, className=class_name)
        plane.settle()
        used.append(token(plane))
        approve(plane)
        plane.settle()
    edit(plane, className="large", replacement={"approve": used[0]})
    plane.settle()
    assert (nodes(plane), phase(plane)) == ({THIRD: 1}, "AwaitingApproval")


def test_a_token_is_for_one_pool():
    plane = running(GKE, pool(GKE, "other"))
    for name in ("gpu", "other"):
        edit(plane, name, className="large")
    plane.settle()
    edit(plane, "other", replacement={"approve": token(plane)})
    plane.settle()
    assert phase(plane, "other") == "AwaitingApproval"


def test_a_count_edited_along_with_the_token_is_for_the_new_machine():
    plane = running(GKE, nodeCount=8)
    replace_with_stock(plane, GKE, 0)
    plane.settle()
    approve(plane)
    edit(plane, nodeCount=1)
    plane.settle()
    assert nodes(plane) == {OLD: 8, NEW: 0}


def test_labels_reach_a_pool_that_waits_but_the_new_machines_description_does_not():
    plane = running(GKE)
    edit(plane, className="large", labels={"team": "vision"})
    plane.settle()
    assert plane.real(OLD).settings["nodeConfig"]["labels"]["team"] == "vision"
    assert plane.status_of("gpu")["className"] == "small"


@on()
def test_an_autoscaled_pool_is_handed_over_at_its_size_and_then_scales_freely(provider):
    plane = grown(provider, 3, replacement=CREATE_FIRST)
    edit(plane, className="large")
    while OLD in plane.pools:
        plane.tick()
    plane.settle(delete=False)
    plane.autoscale(NEW, 1)  # Its nodes are idle until the old ones have been drained.
    plane.settle(delete=False)
    assert (plane.nodes(NEW), plane.reply.settled) == (3, False)
    (terminating,) = plane.reply.status["terminatingPools"]
    assert (terminating["cloudName"], terminating["reason"]) == (plane.real(OLD).name, "Replaced")
    plane.settle()
    plane.autoscale(NEW, 1)
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 1}


@on("GKE", "Nebius")
def test_the_need_falls_when_the_old_pool_is_scaled_down(provider):
    plane = grown(provider, 6, replacement=CREATE_FIRST)
    replace_with_stock(plane, provider, 2)
    plane.settle()
    plane.autoscale(OLD, 2)
    plane.settle()
    assert nodes(plane) == {NEW: 2}


def test_a_fixed_pool_that_becomes_autoscaled_is_handed_over_at_its_size():
    plane = running(GKE, nodeCount=5, replacement=CREATE_FIRST)
    edit(plane, className="large", nodeCount=1, maxNodeCount=8)
    plane.settle()
    assert nodes(plane) == {NEW: 5}


@on()
def test_undoing_the_edit_abandons_the_successor(provider):
    plane = grown(provider, 3, replacement=CREATE_FIRST)
    before = plane.reply.resources
    replace_with_stock(plane, provider, 0)
    plane.settle()
    edit(plane, className="small", replacement=None)
    assert (plane.settle().resources, nodes(plane)) == (before, {OLD: 3})
    assert reasons_for_deleting(plane, NEW) == ["Abandoned"]


def test_undoing_it_after_the_pods_have_moved_hands_back_instead():
    plane = grown(GKE, 4, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.tick()
    edit(plane, replacement=None)
    plane.settle()
    plane.autoscale(OLD, 1)
    plane.settle()
    edit(plane, className="small", replacement=CREATE_FIRST)
    while NEW in plane.pools:
        plane.tick()
    assert plane.nodes(OLD) == 4


def test_undoing_it_abandons_a_successor_that_was_to_be_larger():
    plane = running(GKE, nodeCount=2, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 3, nodeCount=8)
    plane.settle()
    edit(plane, className="small", nodeCount=2, replacement=None)
    plane.settle()
    assert nodes(plane) == {OLD: 2}


@on()
def test_editing_again_abandons_the_successor_first(provider):
    plane = grown(provider, 3, replacement=CREATE_FIRST)
    replace_with_stock(plane, provider, 0)
    plane.wait(3)
    with_third_class(plane, provider)
    edit(plane, className="third")
    reply = plane.wait(1)  # It cannot be deleted while it is being created.
    assert list(plane.pools) == [OLD]
    assert "once generation 2 is gone" in reply.problem("Replacing")
    plane.settle()
    assert nodes(plane) == {THIRD: 3}


def test_but_not_a_successor_that_has_more_nodes_than_the_pool_before_it():
    plane = running(GKE, nodeCount=2, replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 6, nodeCount=8)
    plane.settle()
    with_third_class(plane, GKE)
    plane.machines.stock["next"] = 0
    edit(plane, className="third")
    plane.settle()
    assert nodes(plane) == {OLD: 2, NEW: 6, THIRD: 0}
    assert plane.status_of("gpu")["otherCloudNames"] == [plane.real(k).name for k in (NEW, THIRD)]

    edit(plane, className="large")  # Now the third is spare, and the second is the successor.
    plane.settle()
    assert nodes(plane) == {OLD: 2, NEW: 6}
    edit(plane, nodeCount=6)
    plane.settle()
    assert nodes(plane) == {NEW: 6}


@on()
def test_delete_first_waits_until_the_old_is_gone(provider):
    plane = running(provider, replacement=DELETE_FIRST)
    edit(plane, className="large")
    waiting = plane.settle(delete=False)
    assert (plane.pools, waiting.ready, waiting.ttl) == ({}, False, 5)
    assert (phase(plane), reasons_for_deleting(plane, OLD)) == ("Replacing", ["DeletedFirst"])
    assert (plane.settle().ttl, nodes(plane)) == (60, {NEW: 1})


@on("GKE", "AKS", "Civo")
def test_a_pool_that_was_deleted_first_is_not_ready_until_its_nodes_are_counted(provider):
    plane = running(provider, replacement=DELETE_FIRST)
    plane.providers.errors_are_seen = False
    replace_with_stock(plane, provider, 0)
    assert not plane.settle().ready
    assert phase(plane) == "Degraded"


def test_a_size_is_remembered_while_a_launch_template_is_awaited():
    block = {"capacityBlock": {"capacityReservationId": "cr-0a"}}
    plane = grown(EKS, 5, replacement=DELETE_FIRST, **block)
    edit(plane, className="large")
    plane.settle()
    assert nodes(plane) == {NEW: 5}


def test_an_unknown_machine_that_is_like_no_other_is_deleted_first_without_a_token():
    plane = running(GKE, replacement=DELETE_FIRST)
    unknown_machine(plane, GKE)
    edit(plane, className="large")
    plane.settle()
    assert nodes(plane) == {NEW: 1}


def test_nor_is_one_needed_for_an_oddly_spelt_machine_that_is_running_already():
    plane = Plane(*fleet(GKE, pool(GKE, replacement=DELETE_FIRST)))
    unknown_machine(plane, GKE, "g2-standrad-8", "small")
    plane.settle()
    edit(plane, capacityType="Spot")
    plane.settle()
    assert nodes(plane) == {NEW: 1}


@on("GKE", "EKS")
def test_a_pool_added_again_takes_neither_the_dying_ones_name_nor_its_size(provider):
    plane = grown(provider, 5)
    entries = plane.xr["spec"].pop("nodePools")
    plane.settle(delete=False)
    plane.set("spec.nodePools", entries)
    plane.settle(delete=False)
    assert (list(plane.pools), plane.nodes(NEW)) == ([NEW], 1)

    plane.set("spec.nodePools", None)
    plane.settle(delete=False)
    plane.set("spec.nodePools", entries)
    plane.settle(delete=False)
    assert plane.pools == {}  # Two are billed already.
    plane.settle()
    assert nodes(plane) == {THIRD: 1}


@on("GKE", "Vultr")
def test_a_pool_whose_resource_is_deleted_by_hand_is_made_again_at_its_size(provider):
    plane = grown(provider, 5)
    put(plane.composed[OLD], "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
    plane.settle()
    assert (nodes(plane), reasons_for_deleting(plane, OLD)) == ({NEW: 5}, ["DeletedElsewhere"])


def test_a_pool_that_the_cloud_refused_is_replaced_without_being_counted():
    plane = Plane(*fleet(CIVO, pool(CIVO, maxNodeCount=4, replacement=CREATE_FIRST)))
    plane.out_of_stock.add(OLD)
    plane.settle()
    edit(plane, className="large")
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 1}
