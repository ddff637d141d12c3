"""Whatever has no cause to be deleted is kept, at the edges of that rule."""

import json

import pytest

from function import answer
from function.core import ownership
from function.core.result import Result
from tests.sim.build import fleet, pool
from tests.sim.clouds import BY_SOURCE
from tests.sim.paths import get, put
from tests.sim.plane import Plane
from tests.sim.wire import Reply, in_process, request_for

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
    plane = Plane(*fleet(GKE, claims=[{"name": "c", "devices": [{"name": "gpu"}]}]))
    plane.settle()
    plane.set("spec.claims[c].devices[gpu].name", "card")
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
