"""Renaming a pool with `previousName`."""

import pytest

from tests.lifecycle.pools import (
    CREATE_FIRST,
    DELETE_FIRST,
    ENTRY,
    GKE,
    NEW,
    OLD,
    approve,
    edit,
    grown,
    nodes,
    on,
    replace_with_stock,
    running,
)
from tests.sim.build import fleet, pool
from tests.sim.paths import get
from tests.sim.plane import Plane


def rename(plane, old, new):
    edit(plane, old, previousName=old)
    plane.set(f"spec.nodePools[{old}].name", new)


def listed(plane):
    return {status["name"]: status["phase"] for status in plane.reply.status["schedulablePools"]}


@on()
def test_a_rename_keeps_the_resource_the_cloud_pool_and_a_way_to_its_nodes(provider):
    plane = grown(provider, 3, deletionPolicy="Delete")
    before = plane.status_of("gpu")["cloudName"]
    plane.set("spec.dra", {"installDrivers": True})
    rename(plane, "gpu", "h100")
    assert plane.settle().ready
    status = plane.status_of("h100")
    assert (nodes(plane), plane.losses, listed(plane)) == ({OLD: 3}, [], {"h100": "Ready"})
    assert (status["id"], status["cloudName"]) == ("gpu", before)
    on_nodes = "h100" if provider.relabels_nodes else "gpu"
    assert status["pod"]["nodeSelector"] == {"modelplane.ai/pool": on_nodes}
    assert f"'{on_nodes}'" in str(get(plane.real(OLD).settings, provider.labels))
    assert f"['{on_nodes}']" in str(plane.composed["release/dra-driver-nvidia-gpu"]["spec"])

    edit(plane, "h100", previousName=None, className="large", replacement=CREATE_FIRST)
    plane.settle()
    assert nodes(plane) == {NEW: 3}
    assert plane.real(NEW).name.startswith("h100")
    assert plane.status_of("h100")["pod"]["nodeSelector"] == {"modelplane.ai/pool": "h100"}


def test_a_pool_can_be_renamed_again_and_back():
    plane = running(GKE, deletionPolicy="Delete")
    for old, new in (("gpu", "a"), ("a", "b"), ("b", "gpu")):
        rename(plane, old, new)
        plane.settle()
        assert (nodes(plane), listed(plane)) == ({OLD: 1}, {new: "Ready"})


def test_the_old_name_is_free_for_a_new_pool_afterwards():
    plane = running(GKE, nodeCount=3)
    rename(plane, "gpu", "h100")
    plane.settle()
    plane.set(ENTRY, pool(GKE, class_name="large"))
    assert plane.settle().settled
    assert (sorted(nodes(plane).values()), plane.losses) == ([1, 3], [])
    plane.set(ENTRY, None)
    plane.settle()
    assert nodes(plane) == {OLD: 3}


def test_a_rename_in_mid_replacement_keeps_the_approval():
    plane = running(GKE)
    replace_with_stock(plane, GKE, 0)
    plane.settle()
    approve(plane)
    plane.settle()
    rename(plane, "gpu", "h100")
    plane.machines.stock.clear()
    plane.settle()
    assert (nodes(plane), listed(plane)) == ({NEW: 1}, {"h100": "Ready"})


def test_a_rename_while_the_pool_is_deleted_first_keeps_its_size():
    plane = grown(GKE, 4, replacement=DELETE_FIRST)
    edit(plane, className="large")
    plane.settle(delete=False)
    rename(plane, "gpu", "h100")
    plane.settle()
    assert nodes(plane) == {NEW: 4}


@pytest.mark.parametrize("mistake", [{"className": "smal"}, {"nodeCount": "two"}], ids=str)
def test_a_rename_with_a_mistake_in_the_entry_holds_the_pool(mistake):
    plane = running(GKE, deletionPolicy="Delete")
    rename(plane, "gpu", "h100")
    edit(plane, "h100", **mistake)
    plane.settle()
    assert (nodes(plane), listed(plane)) == ({OLD: 1}, {"h100": "Held"})


@pytest.mark.parametrize(
    ("entries", "says"),
    [
        ([("h100", "gpuu"), ("other", None)], "did you mean gpu?"),
        ([("h100", "gpu"), ("gpu", None), ("other", None)], "still the name of another entry"),
        ([("a", "gpu"), ("b", "gpu"), ("other", None)], "another entry renames gpu too"),
        ([("other", "gpu")], "there is a pool other already"),
        ([("other", "gpu"), ("gpu", "other")], "there is a pool other already"),
    ],
)
def test_a_rename_that_could_mean_two_things_changes_no_pool(entries, says):
    other = pool(GKE, "other", nodeCount=2)
    plane = running(GKE, other, nodeCount=4, spec={"deletionPolicy": "Delete"})
    counts = {name: 2 if (name, previous) == ("other", None) else 1 for name, previous in entries}
    plane.set(
        "spec.nodePools",
        [pool(GKE, name, previousName=old, nodeCount=counts[name]) for name, old in entries],
    )
    reply = plane.settle()
    assert (nodes(plane), reply.ready) == ({OLD: 4, "pool/other/1": 2}, False)
    assert says in str(reply.problems)


def test_a_new_cluster_ignores_previous_name():
    plane = Plane(*fleet(GKE, pool(GKE, "h100", previousName="gpu"), pool(GKE)))
    assert plane.settle().ready
    assert nodes(plane) == {"pool/h100/1": 1, OLD: 1}
