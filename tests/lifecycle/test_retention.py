"""Whatever has no cause to be deleted is kept, at the edges of that rule."""

import json
from copy import deepcopy

import pytest

from function import answer
from function.core import ownership
from function.core.result import Intent, Result
from function.wire.request import extract
from function.wire.sdk import from_sdk
from tests.lifecycle.pools import reasons_for_deleting, running
from tests.sim.build import existing, fleet, pool
from tests.sim.clouds import BY_SOURCE
from tests.sim.conditions import KEY
from tests.sim.paths import get, put
from tests.sim.plane import Plane
from tests.sim.wire import Reply, converse, in_process, request_for

GKE, EKS = BY_SOURCE["GKE"], BY_SOURCE["EKS"]
POOL, RECORD = "pool/gpu/1", "metadata.annotations[modelplane.ai/record]"


@pytest.fixture
def plane():
    plane = Plane(*fleet(EKS, dra={"installDrivers": True, "requestByName": True}))
    plane.settle()
    return plane


def test_the_call_before_anything_is_fetched_holds_everything(plane):
    first = Reply(plane.call(request_for(plane.xr, plane.composed)))
    assert first.resources == plane.reply.resources
    assert not first.ready


def test_a_composer_that_forgets_everything_loses_nothing(plane, monkeypatch):
    before = plane.reply.resources
    monkeypatch.setattr(answer, "compose", lambda snapshot: Result())
    plane.restart()
    assert plane.reconcile().resources == before


def test_a_bug_is_fatal_and_shows_no_traceback(plane, monkeypatch):
    monkeypatch.setattr(ownership, "is_ours", None)
    plane.restart()
    fatal = plane.reconcile().fatal
    assert fatal.reason == "InternalError"
    assert "Traceback" not in fatal.message


@pytest.mark.parametrize("damage", [None, "{", "[]", {"version": 3}, {"id": "other"}], ids=str)
def test_a_pool_whose_record_is_unreadable_freezes_the_xr(plane, damage):
    body = plane.composed[POOL]
    if isinstance(damage, dict):
        damage = json.dumps(json.loads(get(body, RECORD)) | damage)
    put(body, RECORD, damage)
    assert plane.reconcile().fatal.reason == "CannotHold"


@pytest.mark.parametrize(
    ("api_version", "kind"),
    [
        ("infrastructure.modelplane.ai/v1alpha1", "EKSCluster"),
        ("eks.aws.m.upbound.io/v1beta1", "NodeGroup"),
    ],
)
def test_switching_from_another_composition_deletes_none_of_its_nodes(plane, api_version, kind):
    plane.composed["theirs"] = {"apiVersion": api_version, "kind": kind, "metadata": {"name": "x"}}
    assert plane.reconcile().fatal.reason == "CannotHold"


def test_a_later_steps_resource_is_left_to_that_step(plane):
    before = plane.reply.resources
    plane.composed["notes"] = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "x"},
        "spec": {},
    }
    assert plane.reconcile().resources == before


def test_a_caller_that_never_fetches_is_told_so(plane):
    assert plane.reconcile(lose=[""]).fatal.reason == "LookupsUnanswered"


def test_the_namespace_cannot_move_from_under_a_running_xr(plane):
    plane.settings = {"namespace": "elsewhere"}
    assert "input.namespace" in plane.reconcile().fatal.message


@pytest.mark.parametrize(("key", "pools"), [(POOL, ["pool/gpu/2"]), ("deviceclass/small", [POOL])])
def test_a_dying_object_is_not_ready_and_a_dying_pool_is_succeeded(plane, key, pools):
    put(plane.composed[key], "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
    assert not plane.reconcile().ready
    assert list(plane.pools) == pools


def test_a_provider_config_deleted_while_in_use_is_reported_and_made_again(plane):
    key = "support/provider-config/kubernetes"
    put(plane.composed[key], "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
    (problem,) = plane.reconcile().status["problems"]
    assert "deleted while it is in use" in problem["message"]
    del plane.composed[key]
    assert not plane.reconcile().status.get("problems")
    assert key in plane.composed


def test_a_restored_xr_finds_its_pool_and_does_not_edit_its_recipe():
    first = Plane(*fleet(GKE, pool(GKE, replacement={"policy": "CreateFirst"})))
    first.settle()
    first.set("spec.nodePools[gpu].className", "large")
    first.settle()

    restored = Plane(*fleet(GKE))
    restored.detached.append(first.composed["pool/gpu/2"])
    assert "PoolDetached" in restored.reconcile().reasons
    reply = restored.reconcile()
    assert reply.resources["pool/gpu/2"]["spec"] == first.reply.resources["pool/gpu/2"]["spec"]
    assert (list(restored.pools), reply.reasons) == (["pool/gpu/2"], {"ReplacementNeedsApproval"})


def test_a_template_is_not_remade_while_a_stale_cache_shows_the_old_one():
    plane = with_a_claim()
    plane.reconcile()
    for old in plane.dying:
        put(old, "metadata.deletionTimestamp", None)
    assert "resourceclaimtemplate/default/c" not in plane.reconcile().resources


def test_a_group_keeps_its_version_when_the_launch_template_has_no_status():
    block = {"capacityBlock": {"capacityReservationId": "cr-0a"}}
    plane = Plane(*fleet(EKS, pool(EKS, **block)))
    plane.settle()
    template = plane.composed["support/launch-template/gpu/1"]
    put(template, "status.atProvider.latestVersion", 3)
    plane.reconcile()
    del plane.composed["support/launch-template/gpu/1"]["status"]
    assert get(plane.reconcile().resources[POOL], "spec.forProvider.launchTemplate.version") == "3"


def test_an_empty_request_is_answered():
    request = request_for({})
    request.Clear()
    assert Reply(in_process()(request)).fatal.reason == "EmptyRequest"


def with_a_claim():
    plane = Plane(*fleet(GKE, claims=[{"name": "c", "devices": [{"name": "gpu"}]}]))
    plane.settle()
    plane.set("spec.claims[c].devices[gpu].name", "card")
    return plane


def test_an_edited_template_is_deleted_and_awaited_with_the_xr_unready():
    plane = with_a_claim()
    plane.reconcile()
    assert reasons_for_deleting(plane, "resourceclaimtemplate/default/c") == ["Recreated"]
    for stale in (False, True):
        for old in plane.dying if stale else ():
            put(old, "metadata.deletionTimestamp", None)
        reply = plane.reconcile()
        assert (reply.ready, reply.ttl, reply.reasons) == (False, 5, {"Waiting"})


def test_a_pool_that_waits_for_its_launch_template_is_looked_at_again_soon():
    block = {"capacityBlock": {"capacityReservationId": "cr-0a"}}
    assert Plane(*fleet(EKS, pool(EKS, **block))).reconcile().ttl == 5


def test_supports_and_their_order_outlast_a_pool_that_is_still_terminating():
    plane = running(EKS)
    plane.set("spec.nodePools", None)
    assert plane.reconcile().ttl == 5
    assert plane.settle(delete=False).ttl == 5
    assert "support/node-role" in plane.composed
    plane.settle()
    assert (plane.composed, reasons_for_deleting(plane, "support/node-role")) == ({}, ["Unused"])
    assert reasons_for_deleting(plane, "protect/inferenceclass/small") == ["Unused"]


def test_they_outlast_anything_that_is_kept_too():
    plane = running(EKS)
    plane.composed["later"] = put(
        deepcopy(plane.composed["deviceclass/small"]), "metadata.name", "x"
    )
    plane.set("spec.nodePools", None)
    plane.settle()
    assert {"support/node-role", "order/support/node-role@node-policy/cni"} <= set(plane.composed)


def test_a_resource_of_a_supports_kind_under_another_key_is_kept():
    plane = running(EKS)
    plane.composed["later"] = put(
        deepcopy(plane.composed["support/node-role"]), "metadata.name", "x"
    )
    assert "later" in plane.reconcile().resources


def test_no_claim_to_have_rendered_every_pool_deletes_one(plane, monkeypatch):
    monkeypatch.setattr(answer, "compose", lambda snapshot: Result(Intent(complete={"pool"})))
    plane.restart()
    assert POOL in plane.reconcile().resources


def test_a_pool_that_an_earlier_step_composes_is_that_steps(plane):
    theirs = {"apiVersion": "eks.aws.m.upbound.io/v1beta1", "kind": "NodeGroup"}
    request = request_for(
        plane.xr, plane.composed | {"theirs": theirs | {"metadata": {"name": "x"}}}
    )
    request.desired.resources["theirs"].resource.update(theirs)
    assert not Reply(converse(plane.call, request, list(plane.given.values()))).fatal


@pytest.mark.parametrize(
    ("key", "path", "says"),
    [(POOL, RECORD, "has no modelplane.ai/record"), ("deviceclass/small", "spec", "as it was")],
)
def test_what_cannot_be_kept_is_named_with_its_own_fix(plane, key, path, says):
    put(plane.composed[key], path, None)
    assert says in Reply(plane.call(request_for(plane.xr, plane.composed))).fatal.message


def test_what_is_shared_with_a_pool_that_cannot_be_described_is_not_narrowed():
    classes = fleet(GKE)[1:]
    plane = Plane(*existing(*classes, dra={"installDrivers": True}))
    before = plane.settle().resources
    del plane.given["InferenceClass/large"]
    assert plane.settle().resources == before


def result_of(plane):
    plane.reconcile()
    return answer.answer(extract(from_sdk(plane.request)), 0).result


def test_detached_objects_are_taken_back_with_a_detached_pool_and_only_the_unwanted_are_retained():
    plane = running(GKE, pool(GKE, "other", "large"))
    keys = ("pool/other/1", "deviceclass/large", "deviceclass/small")
    plane.detached += [plane.composed.pop(key) for key in keys]
    plane.detached[1]["metadata"]["annotations"][KEY] = "deviceclass/stray"
    put(plane.detached[1], "metadata.name", "stray")
    assert result_of(plane).retained == {"deviceclass/stray"}


def test_they_are_taken_back_by_an_xr_that_refers_to_nothing_and_has_no_pools():
    plane = Plane(*existing(*fleet(GKE)[1:]))
    plane.settle()
    plane.lose_references()
    plane.set("spec.nodePools[large]", None)
    plane.settle()
    assert plane.detached == []


@pytest.mark.parametrize("key", [None, "deviceclass/large"], ids=["no key", "a key in use"])
def test_but_not_one_that_could_not_be_sent_under_its_own_key(key):
    plane = running(GKE, pool(GKE, "other", "large"))
    stray = put(deepcopy(plane.composed["deviceclass/large"]), "metadata.name", "stray")
    plane.detached += [put(stray, f"metadata.annotations[{KEY}]", key), plane.composed.pop(POOL)]
    plane.set("spec.nodePools[other]", None)
    assert "stray" not in str(plane.reconcile().resources)
