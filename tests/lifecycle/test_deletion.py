"""What removing an entry, or the XR, does under each deletion policy."""

from copy import deepcopy

import pytest
from crossplane.function.proto.v1.run_function_pb2 import SEVERITY_WARNING

from tests.lifecycle.pools import (
    AKS,
    CREATE_FIRST,
    DELETE_FIRST,
    EKS,
    ENTRY,
    GKE,
    NEW,
    OLD,
    approve,
    edit,
    nodes,
    on,
    phase,
    reasons_for_deleting,
    replace_with_stock,
    running,
    token,
)
from tests.sim.build import fleet, pool
from tests.sim.paths import get, put
from tests.sim.plane import Plane

OTHER = "pool/other/1"
BLOCK = {"capacityBlock": {"capacityReservationId": "cr-0a"}}


def two(provider, policy=None, **fields):
    spec = {"deletionPolicy": policy} if policy else {}
    return running(provider, pool(provider, "other", "large"), spec=spec, **fields)


def remove(plane, name="gpu"):
    plane.set(f"spec.nodePools[{name}]", None)
    plane.set("spec.nodePools", plane.xr["spec"]["nodePools"] or None)


def can_delete(body):
    return bool({"*", "Delete"} & set(body["spec"]["managementPolicies"]))


@on()
@pytest.mark.parametrize("policy", [None, "Delete"])
def test_a_deliberate_removal_deletes_the_pool_and_says_why(provider, policy):
    plane = two(provider, policy)
    remove(plane)
    assert plane.settle().settled
    assert nodes(plane) == {OTHER: 1}
    assert reasons_for_deleting(plane, OLD) == ["Removed"]
    assert reasons_for_deleting(plane, "deviceclass/small") == ["Withdrawn"]


@on()
def test_protect_keeps_a_pool_and_its_objects_until_it_is_named(provider):
    plane = two(provider, "Protect")
    before = plane.reply.resources
    remove(plane)
    plane.set("spec.deletionPolicy", None)  # The policy that was stored is the one that counts.
    reply = plane.settle()
    assert (set(reply.resources), phase(plane)) == (set(before), "Retained")
    assert (reply.ready, reply.settled, plane.delete_xr()) == (True, False, False)
    assert "adding gpu to spec.deletePools" in reply.problem("PoolRetained")

    plane.set("spec.deletePools", ["gpu"])
    assert plane.settle().settled
    assert (nodes(plane), reasons_for_deleting(plane, OLD)) == ({OTHER: 1}, ["DeletionConfirmed"])
    assert plane.delete_xr()
    assert nodes(plane) == {}


def test_a_retained_pool_is_taken_back_by_its_entry():
    plane = two(GKE, "Protect")
    before, entry = plane.reply.resources, get(plane.xr, ENTRY)
    remove(plane)
    plane.settle()
    plane.set(ENTRY, entry)
    assert plane.settle().resources == before


def test_the_inputs_policy_is_the_default_and_a_pools_own_comes_first():
    plane = two(GKE, deletionPolicy="Delete")
    plane.settings = {"deletionPolicy": "Protect"}
    plane.settle()
    assert [plane.status_of(n)["deletionPolicy"] for n in ("gpu", "other")] == ["Delete", "Protect"]
    plane.set("spec.nodePools", None)
    plane.settle()
    assert nodes(plane) == {OTHER: 1}


@pytest.mark.parametrize(
    ("stored", "then", "outcome"),
    [
        (None, "Protect", "Retained"),
        ("Delete", "Protect", "Retained"),
        ("Protect", "Delete", "Retained"),
        (None, "Orphan", "Orphaned"),
        ("Protect", "Orphan", "Orphaned"),
        ("Orphan", "Delete", "Orphaned"),
        (None, "Delete", "Removed"),
        ("Orphan", "Protect", "Orphaned"),
    ],
)
def test_a_policy_set_in_the_edit_that_removes_a_pool_can_only_save_it(stored, then, outcome):
    plane = two(GKE, stored)
    remove(plane)
    plane.set("spec.deletionPolicy", then)
    plane.settle()
    assert (reasons_for_deleting(plane, OLD) or [phase(plane)]) == [outcome]
    assert plane.nodes(OLD) == (outcome != "Removed")


def test_protection_can_be_set_and_lifted_while_a_pool_is_held():
    plane = running(GKE)
    del plane.given["InferenceClass/small"]
    for policy in ("Protect", "Delete"):
        plane.set("spec.deletionPolicy", policy)
        plane.settle()
        assert plane.delete_xr() == (policy == "Delete")


def test_deleting_a_protected_pool_first_needs_a_token_of_its_own():
    plane = running(GKE, deletionPolicy="Protect")
    edit(plane, className="large")
    plane.settle()
    edit(plane, replacement=DELETE_FIRST | {"approve": token(plane)})
    assert "protected" in plane.settle().problem("ReplacementNeedsApproval")
    assert nodes(plane) == {OLD: 1}
    approve(plane)
    plane.settle(delete=False)
    assert not plane.delete_xr()
    plane.settle()
    assert nodes(plane) == {NEW: 1}


def test_so_does_turning_to_delete_first_in_mid_replacement():
    plane = running(GKE, deletionPolicy="Protect", replacement=CREATE_FIRST)
    replace_with_stock(plane, GKE, 0)
    plane.wait(2)
    edit(plane, replacement=DELETE_FIRST)
    plane.wait(2)
    assert (plane.nodes(OLD), token(plane)[:7]) == (1, "delete-")


def test_a_name_in_delete_pools_deletes_no_pool_that_has_an_entry():
    plane = two(GKE, "Protect")
    plane.set("spec.deletePools", ["gpu", "gone"])
    reply = plane.settle()
    assert (len(nodes(plane)), reply.reasons) == (2, {"ProtectionLifted", "NoEffect"})
    remove(plane)
    plane.settle()
    assert nodes(plane) == {OTHER: 1}


def test_a_forgotten_confirmation_does_not_delete_a_later_pool_of_that_name():
    plane = two(GKE, "Protect")
    entry = get(plane.xr, ENTRY)
    plane.set("spec.deletePools", ["gpu"])
    for entry_or_none in (None, entry, None):
        plane.set(ENTRY, entry_or_none)
        plane.settle()
    assert "take it out first" in plane.reply.problem("PoolRetained")
    for names in (None, ["gpu"]):
        assert plane.nodes(OLD) == 1
        plane.set("spec.deletePools", names)
        plane.settle()
    assert nodes(plane) == {OTHER: 1}


@on()
@pytest.mark.parametrize("policy", [None, "Orphan"], ids=["set in the same edit", "set before"])
def test_orphan_is_on_the_resource_before_it_is_dropped(provider, policy):
    plane, dropped = two(provider, policy), {}
    plane.on_drop = lambda body: dropped.setdefault(body["kind"], deepcopy(body))
    remove(plane)
    plane.set("spec.deletionPolicy", "Orphan")
    reply = plane.settle()
    assert (nodes(plane), list(plane.pools), reply.settled) == ({OLD: 1, OTHER: 1}, [OTHER], True)
    assert not can_delete(dropped[plane.pools[OTHER]["kind"]])
    assert [p["cloudName"] for p in reply.status["orphanedPools"]] == [plane.real(OLD).name]
    assert reasons_for_deleting(plane, OLD) == ["Orphaned"]
    assert plane.delete_xr()
    assert plane.losses == []


def test_an_orphan_is_left_with_its_role_and_launch_template_whatever_happens_next():
    plane, dropped = two(EKS, **BLOCK), []
    plane.on_drop = lambda body: dropped.append(deepcopy(body))
    edit(plane, deletionPolicy="Orphan")
    plane.reconcile()
    remove(plane)
    plane.settle()
    plane.restore()  # Status forgets the orphan.
    plane.settle()
    remove(plane, "other")
    plane.settle()
    kinds = {
        body["kind"] for body in dropped if "aws" in body["apiVersion"] and not can_delete(body)
    }
    assert kinds == {"NodeGroup", "LaunchTemplate", "Role", "RolePolicyAttachment"}
    assert [b["kind"] for b in dropped if "aws" in b["apiVersion"] and can_delete(b)] == [
        "NodeGroup"
    ]


def test_an_orphan_waits_for_its_supports_to_be_orphans_too():
    plane = two(EKS, "Orphan")
    plane.store.edit(plane.composed["support/node-role"], "managementPolicies", ["*"])
    remove(plane)
    assert OLD in plane.reconcile().resources
    assert OLD not in plane.reconcile().resources


def test_supports_can_be_deleted_again_if_nothing_was_orphaned():
    plane = running(EKS, deletionPolicy="Orphan", **BLOCK)
    edit(plane, deletionPolicy=None)
    plane.settle()
    assert all(can_delete(body) for body in plane.composed.values() if "aws" in body["apiVersion"])


@on("GKE", "EKS")
def test_a_new_pool_never_adopts_the_orphan_of_its_name(provider):
    plane = running(provider, nodeCount=4, deletionPolicy="Orphan")
    remove(plane)
    plane.settle()
    plane.set("spec.nodePools", [pool(provider, class_name="large")])
    plane.settle()
    assert (nodes(plane), plane.losses) == ({OLD: 4, NEW: 1}, [])


def test_an_entry_that_returns_before_the_pool_is_orphaned_keeps_it():
    plane = running(GKE)
    entries = plane.xr["spec"].pop("nodePools")
    plane.set("spec.deletionPolicy", "Orphan")
    plane.reconcile()
    plane.set("spec.nodePools", entries)
    assert "orphanedPools" not in plane.settle().status
    assert list(plane.pools) == [OLD]


@on("GKE", "EKS")
@pytest.mark.parametrize("replacement", [CREATE_FIRST, DELETE_FIRST], ids=str)
def test_under_orphan_a_replaced_generation_is_still_deleted(provider, replacement):
    plane = running(provider, deletionPolicy="Orphan", replacement=replacement)
    edit(plane, className="large")
    assert "orphanedPools" not in plane.settle().status
    assert (nodes(plane), can_delete(plane.pools[NEW])) == ({NEW: 1}, False)


def test_delete_pools_does_not_turn_an_orphan_into_a_deletion():
    plane = running(GKE, deletionPolicy="Orphan")
    remove(plane)
    plane.set("spec.deletePools", ["gpu"])
    plane.settle()
    assert (nodes(plane), plane.pools) == ({OLD: 1}, {})


@pytest.mark.parametrize("policy", [None, "Delete"])
@pytest.mark.parametrize(
    "mistake",
    [
        ("spec.nodePools[other].className", "lagre"),
        ("spec.claims", [{"name": "c", "pool": "gpu", "devices": [{"name": "gpu"}]}]),
    ],
    ids=["another pool's class", "a claim for the removed pool"],
)
def test_only_with_no_policy_does_an_error_keep_a_removed_pool(policy, mistake):
    plane = two(GKE, policy)
    before = get(plane.xr, mistake[0])
    remove(plane)
    plane.set(*mistake)
    assert not plane.settle().ready
    assert plane.nodes(OLD) == (policy is None)
    plane.set(mistake[0], before)
    plane.settle()
    assert nodes(plane) == {OTHER: 1}


def test_a_claim_that_is_merely_left_with_no_pool_does_not_keep_one():
    plane = running(GKE, spec={"claims": [{"name": "c", "devices": [{"name": "gpu"}]}]})
    remove(plane)
    plane.settle()
    assert nodes(plane) == {}


def test_a_removed_pool_does_not_wait_for_one_that_was_there_before():
    plane = Plane(*fleet(GKE, pool(GKE), pool(GKE, "other", "large")))
    plane.machines.stock[GKE.machines[1]] = 0
    plane.settle()
    remove(plane)
    plane.settle()
    assert nodes(plane) == {OTHER: 0}


def test_it_goes_on_waiting_if_the_added_pool_is_swapped_for_another():
    plane = running(GKE)
    plane.machines.stock[GKE.machines[1]] = 0
    for name in ("first", "second"):
        plane.set("spec.nodePools", [pool(GKE, name, "large")])
        assert "previousName" in str(plane.settle().problems)
        assert plane.nodes(OLD) == 1
    plane.set("spec.nodePools", None)
    plane.settle()
    assert plane.nodes(OLD) == 1
    plane.set("spec.deletePools", ["gpu", "first", "second"])
    plane.settle()
    assert nodes(plane) == {}


def test_dropping_the_field_removes_a_last_pool_beside_one_that_is_retained():
    plane = two(GKE, deletionPolicy="Protect")
    for name in ("gpu", "other"):
        remove(plane, name)
        plane.settle()
    assert nodes(plane) == {OLD: 1}


def test_several_pools_can_be_removed_while_the_field_stays():
    plane = running(GKE, pool(GKE, "a"), pool(GKE, "b"))
    plane.set("spec.nodePools", [pool(GKE)])
    plane.settle()
    assert (nodes(plane), reasons_for_deleting(plane, "pool/b/1")) == ({OLD: 1}, ["Removed"])


def test_delete_does_not_reach_a_pool_that_a_restored_xr_never_listed():
    plane = two(GKE, "Delete")
    plane.restore()
    remove(plane)
    assert "never listed it" in plane.settle().problem("PoolRetained")
    assert plane.nodes(OLD) == 1


def test_a_deletion_that_fails_is_shown():
    plane = two(AKS)
    remove(plane)
    plane.settle(delete=False)
    (dying,) = (body for body in plane.dying if "NodePool" in body["kind"])
    failed = {"type": "LastAsyncOperation", "status": "False", "message": "a budget blocks it"}
    put(dying, "status.conditions", [failed])
    assert plane.reconcile().status["terminatingPools"][0]["error"] == "a budget blocks it"


def test_a_standing_warning_does_not_use_up_the_events_that_a_deletion_needs():
    plane = two(GKE, "Protect")
    remove(plane)
    for _ in range(30):
        plane.reconcile()
    plane.set("spec.deletePools", ["gpu"])
    plane.settle()
    warnings = [event.reason for event in plane.events if event.severity == SEVERITY_WARNING]
    assert warnings == ["PoolRetained", "DeletionConfirmed", "Withdrawn"]
