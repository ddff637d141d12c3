"""A reconcile can stop halfway, and the next one can read a cache that is behind."""

import pytest

from tests.lifecycle.pools import (
    CREATE_FIRST,
    DELETE_FIRST,
    EKS,
    ENTRY,
    GKE,
    NEW,
    OLD,
    RECORD,
    approve,
    edit,
    grown,
    nodes,
    record,
    replace_with_stock,
    running,
)
from tests.sim.build import pool
from tests.sim.paths import get, put

OTHER = "pool/other/1"
each_way = pytest.mark.parametrize("writes_status", [True, False])


@each_way
def test_a_removed_pool_still_waits_for_the_one_that_was_added(writes_status):
    plane = running(GKE)
    replace_with_stock(plane, GKE, 0)
    plane.set(f"{ENTRY}.name", "other")
    plane.reconcile([OLD], writes_status)
    plane.settle()
    assert nodes(plane) == {OLD: 1, OTHER: 0}


@each_way
def test_pools_that_vanished_together_still_both_stay(writes_status):
    plane = running(GKE, pool(GKE, "other"))
    plane.set("spec.nodePools", None)
    plane.reconcile([OLD], writes_status)
    plane.settle()
    assert nodes(plane) == {OLD: 1, OTHER: 1}


def test_a_pool_that_a_restored_xr_never_listed_still_stays():
    plane = running(GKE, pool(GKE, "other"))
    plane.restore()
    plane.set(ENTRY, None)
    before = get(next(b for b in plane.detached if OLD in str(b)), RECORD)
    plane.reconcile()
    put(plane.composed[OLD], RECORD, before)
    plane.settle()
    assert nodes(plane) == {OLD: 1, OTHER: 1}


@each_way
def test_a_token_still_stands_for_a_count(writes_status):
    plane = running(GKE, replacement=CREATE_FIRST)
    plane.workload.forbids_daemon_sets = True
    edit(plane, className="large")
    plane.wait(5)
    approve(plane)
    plane.reconcile([NEW], writes_status)
    assert (plane.settle().problems, plane.probes) == ([], {})


def test_a_pool_that_is_deleted_first_still_comes_back_at_its_size():
    plane = grown(GKE, 5, replacement=DELETE_FIRST)
    edit(plane, className="large")
    plane.reconcile(writes_status=False)
    plane.settle()
    assert nodes(plane) == {NEW: 5}


def test_an_orphan_is_still_listed():
    plane = running(EKS, deletionPolicy="Orphan")
    plane.set("spec.nodePools", None)
    plane.reconcile(writes_status=False)
    plane.reconcile()
    (orphan,) = plane.settle().status["orphanedPools"]
    assert "support/node-role" in orphan["leftWith"]


def test_a_rename_that_reached_one_generation_reaches_the_other():
    plane = running(GKE, replacement=CREATE_FIRST, deletionPolicy="Delete")
    replace_with_stock(plane, GKE, 0)
    plane.wait(2)
    edit(plane, previousName="gpu")
    plane.set(f"{ENTRY}.name", "h100")
    plane.reconcile([OLD], writes_status=False)
    plane.settle()
    assert (nodes(plane), record(plane, OLD)["name"]) == ({OLD: 1, NEW: 0}, "h100")
