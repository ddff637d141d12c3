"""Ordinary sequences of events that must not lose, shrink or leak a pool.

Each is played on every cloud that it can touch, and judged by the nodes that really exist.
"""

from copy import deepcopy

import pytest

from tests.lifecycle.pools import (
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
    edit_record,
    grown,
    nodes,
    on,
    phase,
    reasons_for_deleting,
    record,
    replace_with_stock,
    running,
    token,
    unknown_machine,
)
from tests.sim.build import class_of, fleet, pool
from tests.sim.clouds import EXTERNAL_NAME
from tests.sim.paths import get, put
from tests.sim.plane import Plane
from tests.sim.wire import Reply, converse, request_for


@on()
@pytest.mark.parametrize("stock", [0, 7])
def test_01_a_stock_out_keeps_the_serving_pool_and_the_failure(provider, stock):
    plane = running(provider, nodeCount=8, replacement=CREATE_FIRST)
    replace_with_stock(plane, provider, stock)
    reply = plane.settle()
    assert (nodes(plane), plane.losses) == ({OLD: 8, NEW: stock}, [])
    assert (reply.ready, phase(plane)) == (False, "Replacing")
    assert provider.stock_out in plane.status_of("gpu")["lastFailure"]["message"]
    assert plane.status_of("gpu")["error"]


@on("GKE", "AKS", "Civo")
def test_01_even_if_the_error_is_erased_before_the_function_sees_it(provider):
    plane = running(provider, nodeCount=8, replacement=CREATE_FIRST)
    plane.providers.errors_are_seen = False
    replace_with_stock(plane, provider, 0)
    assert not plane.settle().ready
    assert nodes(plane) == {OLD: 8, NEW: 0}


@on()
@pytest.mark.parametrize(("before", "after"), [(8, 1), (1, 8)])
def test_02_a_count_meant_for_the_new_machine_leaves_the_old_alone(provider, before, after):
    plane = running(provider, nodeCount=before)
    edit(plane, className="large", nodeCount=after)
    plane.settle()
    assert nodes(plane) == {OLD: before}
    edit(plane, nodeCount=4)
    plane.settle()
    assert nodes(plane) == {OLD: 4}


@on(but=("Vultr", "Civo"))
def test_03_a_pool_that_grew_from_zero_is_matched_before_it_goes(provider):
    plane = running(provider, nodeCount=0, maxNodeCount=8, replacement=CREATE_FIRST)
    plane.out_of_stock.add(NEW)
    edit(plane, className="large")
    plane.settle()
    plane.autoscale(OLD, 8)
    plane.out_of_stock.clear()
    plane.settle()
    assert nodes(plane) == {NEW: 8}


@on()
def test_03_so_is_one_whose_growth_its_provider_has_not_reported_yet(provider):
    plane = grown(provider, 2, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.wait(1)
    plane.autoscale(OLD, 8)
    plane.settle()
    assert nodes(plane) == {NEW: 8}


@on()
def test_03_and_one_that_has_no_status_when_the_edit_is_seen(provider):
    plane = grown(provider, 8, replacement=CREATE_FIRST)
    del plane.composed[OLD]["status"]
    edit(plane, className="large")
    plane.settle()
    assert nodes(plane) == {NEW: 8}


@on(but=("Vultr", "Civo"))
def test_03_a_spot_pool_that_dips_is_not_released_for_less(provider):
    plane = grown(provider, 8, capacityType="Spot", replacement=CREATE_FIRST)
    replace_with_stock(plane, provider, 1)
    plane.wait(5)
    plane.autoscale(OLD, 1)
    plane.settle()
    assert (plane.losses, plane.status_of("gpu")["replacement"]["neededNodes"]) == ([], 8)


def unnamed(provider, **fields):
    plane = Plane(*fleet(provider, pool(provider, nodeCount=2, **fields)))
    field = "clusterName" if "clusterName" in provider.cluster else "clusterId"
    plane.set(path := f"spec.cluster.{provider.source.lower()}.{field}", None)
    return plane, path, provider.cluster[field]


@on()
def test_04_naming_the_cluster_changes_nothing(provider):
    plane, path, name = unnamed(provider, replacement=DELETE_FIRST)
    before = plane.settle().resources[OLD]
    plane.set(path, name)
    if provider is GKE:
        plane.set("spec.cluster.gke.project", "acme")
    reply = plane.settle()
    assert (nodes(plane), reply.resources[OLD], reply.ready) == ({OLD: 2}, before, True)


@on()
def test_04_naming_another_cluster_is_an_error(provider):
    plane, path, name = unnamed(provider, replacement=DELETE_FIRST)
    plane.settle()
    plane.set(path, "another")
    reply = plane.settle()
    assert nodes(plane) == {OLD: 2}
    assert reply.condition("Valid").reason == "ClusterMismatch"
    assert path in reply.fatal.message
    assert name in reply.fatal.message


@on()
def test_04_naming_a_cluster_that_was_never_found_makes_the_pool(provider):
    plane, path, name = unnamed(provider)
    plane.providers.labelled_cluster = False
    plane.settle()
    plane.set(path, name)
    assert plane.settle().ready
    assert nodes(plane) == {OLD: 2}


@on()
def test_05_a_rename_keeps_the_old_pool_until_the_new_has_its_nodes(provider):
    plane = running(provider, nodeCount=2)
    edit(plane, className="lagre")
    plane.set(f"{ENTRY}.name", "big")
    plane.settle()
    assert (nodes(plane), phase(plane)) == ({OLD: 2}, "Retained")

    plane.out_of_stock.add("pool/big/1")
    edit(plane, "big", className="large")
    plane.settle()
    assert nodes(plane) == {OLD: 2}

    plane.out_of_stock.clear()
    assert plane.settle().ready
    assert nodes(plane) == {"pool/big/1": 2}
    assert reasons_for_deleting(plane, OLD) == ["Removed"]


@on()
def test_05_also_when_the_new_pool_reads_ready_with_no_nodes(provider):
    plane = running(provider, nodeCount=2)
    replace_with_stock(plane, provider, 0)
    plane.set(f"{ENTRY}.name", "big")
    plane.settle()
    assert nodes(plane) == {OLD: 2, "pool/big/1": 0}


@on()
def test_06_pools_that_vanish_with_the_whole_field_stay_until_they_are_named(provider):
    plane = running(provider, pool(provider, "other"))
    plane.set("spec.nodePools", None)
    reply = plane.settle()
    assert (nodes(plane), reply.settled) == ({OLD: 1, "pool/other/1": 1}, False)
    plane.set("spec.deletePools", ["other"])
    plane.settle()
    assert nodes(plane) == {OLD: 1}


def test_07_on_gke_an_edit_of_tags_needs_new_nodes():
    plane = running(GKE, tags={"team": "a"})
    edit(plane, tags={"team": "b"})
    plane.settle()
    assert (plane.losses, phase(plane)) == ([], "AwaitingApproval")


@on()
@pytest.mark.parametrize(
    "fields", [{"maxNodeCount": 10}, {"minNodeCount": 3, "nodeCount": 3}], ids=["most", "least"]
)
def test_08_raising_a_bound_never_shrinks_a_pool_that_has_just_grown(provider, fields):
    plane = grown(provider, 2, nodeCount=3, minNodeCount=1)
    plane.autoscale(OLD, 8)
    edit(plane, **fields)
    plane.settle()
    assert (nodes(plane), plane.losses) == ({OLD: 8}, [])


@on()
def test_09_autoscaled_to_fixed_holds(provider):
    plane = running(provider, maxNodeCount=8)
    edit(plane, maxNodeCount=None, nodeCount=3)
    plane.settle()
    assert nodes(plane) == {OLD: 3}
    assert plane.real(OLD).bounds in (None, (3, 3))


@on()
def test_09_so_does_removing_the_last_taint(provider):
    plane = running(provider, taints=[{"key": "only", "value": "us", "effect": "NoSchedule"}])
    edit(plane, taints=None)
    plane.settle()
    assert "only" not in str(plane.real(OLD).settings)


@on()
def test_10_deleting_first_for_a_mistyped_machine_needs_a_token(provider):
    plane = running(provider, replacement=DELETE_FIRST)
    right = provider.machines[1]
    unknown_machine(plane, provider, right[:4] + right[5] + right[4] + right[6:])
    edit(plane, className="large")
    reply = plane.settle()
    assert (nodes(plane), phase(plane)) == ({OLD: 1}, "AwaitingApproval")
    assert "looks like a misspelling" in reply.problem("ReplacementNeedsApproval")
    approve(plane)
    plane.settle()
    assert nodes(plane) == {NEW: 1}


@on()
def test_11_deleting_first_brings_the_pool_back_at_its_size(provider):
    plane = grown(provider, 2, replacement=DELETE_FIRST)
    plane.autoscale(OLD, 5)
    edit(plane, className="large")
    plane.settle()
    assert nodes(plane) == {NEW: 5}


@on()
def test_11_removing_the_maximum_does_not_shrink_a_pool_to_the_default(provider):
    plane = running(provider, maxNodeCount=8)
    plane.autoscale(OLD, 7)
    edit(plane, maxNodeCount=None)
    reply = plane.settle()
    assert (nodes(plane), reply.settled) == ({OLD: 7}, False)
    assert "set nodeCount: 7" in reply.problem("WouldShrink")


@on()
@pytest.mark.parametrize("then", ["large", "third"])
def test_12_a_withdrawn_approval_deletes_nothing(provider, then):
    plane = running(provider)
    plane.given["InferenceClass/third"] = class_of(provider.source, provider.machines[1], "third")
    unknown_machine(plane, provider, class_name="third")
    edit(plane, className="large")
    plane.settle()
    approve(plane)
    plane.tick()
    edit(plane, className=then, replacement=None)
    plane.settle()
    assert (nodes(plane), phase(plane)) == ({OLD: 1, NEW: 1}, "AwaitingApproval")


def test_13_gke_is_told_to_respect_disruption_budgets():
    settings = running(GKE).real(OLD).settings
    assert settings["nodeDrainConfig"] == [{"respectPdbDuringNodePoolDeletion": True}]


@on()
def test_14_management_policies_that_a_user_set_are_kept_and_honoured(provider):
    plane = running(provider, nodeCount=2)
    plane.store.edit(plane.composed[OLD], "managementPolicies", ["Observe"])
    assert "PoliciesOverridden" in plane.settle().reasons
    small = plane.given.pop("InferenceClass/small")
    plane.settle()
    assert plane.composed[OLD]["spec"]["managementPolicies"] == ["Observe"]

    plane.given["InferenceClass/small"] = small
    plane.set("spec.nodePools", None)
    reply = plane.settle()
    assert (nodes(plane), plane.pools) == ({OLD: 2}, {})
    assert reply.status["orphanedPools"][0]["cloudName"] == plane.real(OLD).name


@on(but=("GKE",))
def test_14_a_pool_that_is_held_keeps_the_policies_that_it_had(provider):
    plane = running(provider)
    first_call = Reply(plane.call(request_for(plane.xr, plane.composed)))
    assert "LateInitialize" not in first_call.resources[OLD]["spec"]["managementPolicies"]
    plane.store.edit(plane.composed[OLD], "managementPolicies", ["Observe"])
    first_call = Reply(plane.call(request_for(plane.xr, plane.composed)))
    assert first_call.resources[OLD]["spec"]["managementPolicies"] == ["Observe"]


@on()
def test_15_a_pool_removed_by_kubectl_replace_is_deleted_with_its_objects(provider):
    plane = running(provider, pool(provider, "other", "large"))
    plane.lose_references()
    plane.set("spec.nodePools[other]", None)
    assert plane.settle().settled
    assert (nodes(plane), plane.detached) == ({OLD: 1}, [])


@on()
def test_15_a_pool_that_a_restored_xr_never_knew_is_reported_and_kept(provider):
    plane = running(provider, pool(provider, "other", "large"))
    plane.restore()
    plane.set("spec.nodePools[other]", None)
    reply = plane.settle()
    assert (reply.settled, phase(plane, "other")) == (False, "Retained")
    assert nodes(plane) == {OLD: 1, "pool/other/1": 1}


@on()
def test_15_after_a_restore_in_mid_replacement_the_next_edit_goes_ahead(provider):
    plane = running(provider, replacement=CREATE_FIRST)
    replace_with_stock(plane, provider, 0)
    plane.settle()
    plane.restore()
    edit(plane, className="small")
    plane.settle()
    assert nodes(plane) == {OLD: 1}
    plane.machines.stock.clear()
    edit(plane, className="large")
    assert plane.settle().settled
    assert nodes(plane) == {THIRD: 1}


@on("Vultr", "Civo", "Nebius")
def test_16_a_provider_restart_makes_no_second_pool(provider):
    plane = running(provider)
    del plane.composed[OLD]["status"]
    plane.restart_providers()
    plane.settle()
    assert len(plane.machines.pools) == 1
    assert get(plane.composed[OLD], EXTERNAL_NAME) == plane.real(OLD).id


def test_17_a_gke_pool_with_no_zones_is_replaced_on_a_cluster_of_two():
    plane = Plane(*fleet(GKE, pool(GKE, nodeCount=8, replacement=CREATE_FIRST)))
    plane.providers.cluster_zones = 2
    edit(plane, zones=None)
    plane.settle()
    edit(plane, className="large")
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 8}


@on()
def test_17_an_autoscaler_that_removes_an_idle_node_does_not_stall_a_replacement(provider):
    plane = grown(provider, 4, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.reconcile()
    while plane.nodes(NEW) < 4:
        plane.provide()
    plane.autoscale(NEW, 3)
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 4}


@on()
def test_17_a_replacement_on_a_full_reservation_offers_to_delete_first(provider):
    plane = running(provider, nodeCount=4)
    plane.machines.stock[provider.machines[0]] = 4
    block = f"spec.provisioning.{provider.source.lower()}"
    if provider.source in ("Vultr", "Civo"):  # They have no disk setting, so they share a quota.
        replace_with_stock(plane, provider, 0)
    else:
        plane.set(f"{block}.diskSizeGb", 200, "InferenceClass/small")
    plane.settle()
    approve(plane)
    stalled = plane.wait(65).problem("ReplacementStalled")
    assert "0 of the 4 nodes" in stalled
    assert token(plane) in stalled

    approve(plane)
    plane.wait(1)
    plane.machines.stock.pop(provider.machines[1], None)
    assert plane.settle().settled
    assert list(nodes(plane).values()) == [4]
    assert OLD not in nodes(plane)


@on()
@pytest.mark.parametrize("stock", [0, 5])
def test_18_a_pool_without_its_nodes_is_not_ready(provider, stock):
    plane = Plane(*fleet(provider, pool(provider, nodeCount=8)))
    plane.machines.stock[provider.machines[0]] = stock
    reply = plane.settle()
    assert (reply.ready, reply.settled) == (False, False)
    assert phase(plane) == ("Failing" if provider is EKS else "Degraded")


@on("EKS", "Nebius", "Vultr")
def test_18_where_the_resource_shows_it_no_error_has_to_be_seen(provider):
    plane = Plane(*fleet(provider, pool(provider, nodeCount=8)))
    plane.machines.stock[provider.machines[0]] = 0
    plane.providers.errors_are_seen = False
    assert not plane.settle().ready


def test_18_a_capacity_block_that_has_ended_is_degraded():
    plane = running(EKS, nodeCount=2, capacityBlock={"capacityReservationId": "cr-0a"})
    ended = {"minSize": 0, "maxSize": 2, "desiredSize": 0}
    put(plane.composed[OLD], "status.atProvider.scalingConfig", ended)
    assert not plane.reconcile().ready
    assert phase(plane) == "Degraded"


def after_an_earlier_step(plane, key):
    request = request_for(plane.xr, plane.composed)
    stub = {name: plane.composed[key][name] for name in ("apiVersion", "kind")}
    request.desired.resources[key].resource.update(stub)
    return Reply(converse(plane.call, request, [*plane.given.values(), *plane.objects]))


@on()
def test_19_an_earlier_steps_stub_never_stands_in_for_a_pool(provider):
    plane = running(provider)
    before = plane.reply.resources
    small = plane.given.pop("InferenceClass/small")
    assert after_an_earlier_step(plane, OLD).resources == before
    assert after_an_earlier_step(plane, "deviceclass/small").resources == before

    plane.given["InferenceClass/small"] = small
    plane.set("spec.nodePools", None)
    assert OLD not in after_an_earlier_step(plane, OLD).resources


def test_19_a_later_steps_object_with_our_label_freezes_nothing():
    plane = running(GKE)
    before, labels = plane.reply.resources, {"modelplane.ai/inference-cluster": "prod"}
    metadata = {"name": "notes", "namespace": "elsewhere", "labels": labels}
    plane.composed["notes"] = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    assert plane.reconcile().resources == before


@pytest.mark.parametrize("key", ["agent/deployment", "support/something-new"])
def test_20_a_resource_of_ours_is_not_deleted_merely_for_not_being_rendered(key):
    plane = running(GKE)
    plane.composed[key] = later = deepcopy(plane.composed["deviceclass/small"])
    put(later, "metadata.name", "from-a-later-release")
    later["kind"] = "Gadget"
    assert key in plane.reconcile().resources


@on()
@pytest.mark.parametrize("path", ["later", "settings.later", "devices[0].later"])
def test_21_a_key_from_a_later_release_is_kept_and_changes_nothing(provider, path):
    plane = running(provider, replacement=DELETE_FIRST)
    edit_record(plane, OLD, {path: {"kept": True}})
    edit(plane, nodeCount=2)
    assert plane.settle().ready
    assert (nodes(plane), get(record(plane, OLD), path)) == ({OLD: 2}, {"kept": True})


@on()
def test_22_the_old_stays_while_a_successor_with_all_its_nodes_is_unhealthy(provider):
    plane = running(provider, replacement=CREATE_FIRST)
    edit(plane, className="large")
    for _ in range(20):
        plane.reconcile()
        plane.provide()
        plane.fail(NEW, "credentials have expired", ready=True)
    assert (nodes(plane), plane.losses) == ({OLD: 1, NEW: 1}, [])


@on()
def test_22_a_token_approves_only_the_change_that_it_was_offered_for(provider):
    plane = running(provider)
    edit(plane, className="large")
    plane.settle()
    approve(plane)
    unknown_machine(plane, provider)
    plane.settle()
    assert (nodes(plane), phase(plane)) == ({OLD: 1}, "AwaitingApproval")
