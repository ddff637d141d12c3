"""An edit of counts never shrinks a pool further than it says."""

import pytest

from tests.lifecycle.pools import (
    CREATE_FIRST,
    EKS,
    GKE,
    NEW,
    OLD,
    edit,
    grown,
    nodes,
    on,
    running,
)
from tests.sim.build import fleet, pool
from tests.sim.paths import get
from tests.sim.plane import Plane


def without_observed_generation(plane):
    for condition in plane.composed[OLD]["status"]["conditions"]:
        condition.pop("observedGeneration", None)


@on("EKS", "Civo")
def test_new_bounds_bring_the_size_inside_them(provider):
    plane = grown(provider, 6)
    edit(plane, maxNodeCount=4)
    plane.settle()
    assert nodes(plane) == {OLD: 4}
    plane.autoscale(OLD, 1)
    edit(plane, minNodeCount=3, nodeCount=3)
    assert plane.settle().settled
    assert nodes(plane) == {OLD: 3}


def test_a_provider_that_does_not_say_when_it_has_read_gets_a_warning():
    plane = grown(EKS, 2)
    without_observed_generation(plane)
    edit(plane, maxNodeCount=10)
    reply = plane.reconcile()
    assert "set to 2" in reply.problem("SizeMayBeStale")
    assert get(reply.resources[OLD], "spec.forProvider.scalingConfig.desiredSize") == 2


def test_no_size_is_sent_while_the_provider_cannot_read():
    plane = grown(EKS, 2)
    edit(plane, maxNodeCount=10)
    assert "read the pool's size again" in plane.reconcile().problem("Waiting")
    plane.fail(OLD, "credentials have expired", ready=True)
    assert get(plane.reconcile().resources[OLD], "spec.forProvider.scalingConfig") is None


@on("EKS", "Civo")
def test_a_read_for_one_edit_does_not_serve_for_the_next(provider):
    plane = grown(provider, 2)
    edit(plane, maxNodeCount=None)
    plane.settle()
    plane.autoscale(OLD, 8)
    edit(plane, maxNodeCount=9, minNodeCount=3, nodeCount=3)
    plane.settle()
    assert nodes(plane) == {OLD: 8}


def test_a_size_that_is_being_sent_is_not_left_standing_when_the_pool_is_held():
    plane = grown(EKS, 2)
    edit(plane, maxNodeCount=10)
    while not get(plane.composed[OLD], "spec.forProvider.scalingConfig"):
        plane.tick()
    del plane.given["InferenceClass/small"]
    plane.settle()
    plane.autoscale(OLD, 9)
    plane.settle()
    assert nodes(plane) == {OLD: 9}


@on("GKE", "EKS")
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([{"nodeCount": 7}], 7),
        ([{"nodeCount": 4}], 4),
        ([{"nodeCount": None}], 7),
        ([{"maxNodeCount": 2}, {"maxNodeCount": None}], 2),
    ],
    ids=str,
)
def test_the_ways_on_from_removing_the_maximum(provider, edits, expected):
    plane = grown(provider, 7, nodeCount=2)
    edit(plane, maxNodeCount=None)
    assert "WouldShrink" in plane.settle().reasons
    for fields in edits:
        edit(plane, **fields)
        plane.settle()
    assert nodes(plane) == {OLD: expected}


@on()
def test_removing_the_maximum_of_a_pool_that_never_grew_just_fixes_it(provider):
    plane = running(provider, nodeCount=2, maxNodeCount=8)
    edit(plane, maxNodeCount=None)
    assert plane.settle().settled
    assert (nodes(plane), plane.status_of("gpu")["maxNodes"]) == ({OLD: 2}, 2)
    assert "WouldShrink" not in {event.reason for event in plane.events}


def test_gkes_rounding_may_hide_nodes_that_would_be_lost():
    zones = ["us-central1-a", "us-central1-b", "us-central1-c"]
    plane = grown(GKE, 5, nodeCount=3, zones=zones)
    edit(plane, maxNodeCount=None)
    assert "from up to 5 nodes to 3" in plane.settle().problem("WouldShrink")
    assert nodes(plane) == {OLD: 5}


def test_a_gke_pool_that_was_autoscaled_can_be_fixed_at_zero():
    plane = grown(GKE, 3)
    edit(plane, maxNodeCount=None, nodeCount=0)
    assert plane.settle().settled
    assert nodes(plane) == {OLD: 0}


@pytest.mark.parametrize(("zones", "expected"), [(1, 8), (2, 8), (3, 9), (4, 12)])
def test_a_gke_pool_with_no_zones_grows_to_its_count_and_is_never_shrunk(zones, expected):
    plane = Plane(*fleet(GKE, pool(GKE, nodeCount=8)))
    plane.providers.cluster_zones = zones
    edit(plane, zones=None)
    assert plane.settle().settled
    assert (nodes(plane), plane.losses) == ({OLD: expected}, [])


def test_a_gke_pool_of_several_zones_is_handed_over_whole():
    zones = ["us-central1-a", "us-central1-b", "us-central1-c"]
    plane = grown(GKE, 5, nodeCount=3, zones=zones, replacement=CREATE_FIRST)
    edit(plane, className="large")
    plane.settle()
    assert nodes(plane) == {NEW: 6}
