"""Stored state does not only open: its pools go on through the rest of their lives."""

from copy import deepcopy
from pathlib import Path

import pytest

from tests.rig.files import documents
from tests.sim.clouds import BY_SOURCE, provider_of
from tests.sim.conditions import key_of
from tests.sim.machines import RealPool
from tests.sim.paths import get, put
from tests.sim.plane import identity
from tests.sim.upjet import Memory
from tests.upgrade.test_upgrade import SAVED, restored

RECORD = "metadata.annotations[modelplane.ai/record]"
MIDWAY = [
    pytest.param(state, id=f"{file.stem}: {state['name']}")
    for file in sorted(Path(__file__).with_name("midway").glob("*.yaml"))
    for state in documents(file)
]
WITH_POOLS = [saved for saved in SAVED if any(map(provider_of, saved.values[0]["composed"]))]


def copy_of(state):
    return restored(deepcopy(state))


def running(state):
    plane = copy_of(state)
    for key, body in plane.pools.items():
        plane.providers.adopt(body)
        if not plane.nodes(key):
            plane.out_of_stock.add(key)
    return plane


def nodes(plane):
    return {real.key: real.nodes for real in plane.machines.pools}


@pytest.mark.parametrize("state", WITH_POOLS)
def test_no_pool_is_replaced_or_resized_and_a_removal_with_no_policy_still_deletes(state):
    plane = running(state)
    before = nodes(plane)
    plane.settle()
    assert (nodes(plane), plane.losses) == (before, [])

    spec = plane.xr["spec"]
    spec.pop("deletionPolicy", None)
    plane.settle()
    for entry in list(spec["nodePools"]):
        plane.set("spec.nodePools", [e for e in spec["nodePools"] if e != entry] or None)
        plane.settle()
        assert [key for key in nodes(plane) if f"/{entry['name']}/" in key] == []


@pytest.mark.parametrize("state", [s for s in WITH_POOLS if "midway" not in s.id])
def test_an_upgrade_alone_rewrites_no_record(state):
    plane = copy_of(state)
    before = [get(body, RECORD) for body in plane.pools.values()]
    plane.reconcile()
    assert [get(body, RECORD) for body in plane.pools.values()] == before


def midway(state):
    plane = copy_of(state)
    plane.dying, plane.machines.now = deepcopy(state["dying"]), state["now"]
    plane.machines.stock[BY_SOURCE[state["name"]].machines[1]] = 0
    for fields in deepcopy(state["real"]):
        bounds = fields["bounds"] and tuple(fields["bounds"])
        plane.machines.pools.append(real := RealPool(**fields | {"bounds": bounds}))
        (body,) = (body for body in plane.objects if key_of(body) == real.key)
        plane.providers.memories[identity(body)] = Memory(real)
    return plane


@pytest.mark.parametrize("state", MIDWAY)
def test_replacements_under_way_keep_their_pools_and_their_approval_and_then_finish(state):
    plane = midway(state)
    plane.settle()
    kept = {"pool/approved/1": 3, "pool/grown/1": 5, "pool/steady/1": 5}
    assert ({k: n for k, n in nodes(plane).items() if n}, plane.losses) == (kept, [])
    assert plane.status_of("approved")["phase"] == "Replacing"

    plane.machines.stock.clear()
    for real in plane.machines.pools:
        real.seeking, real.state = True, "running"
    assert plane.settle().settled
    done = {"pool/approved/2": 3, "pool/grown/2": 5, "pool/first/2": 2, "pool/steady/1": 5}
    assert nodes(plane) == done


def gke_of_the_first_release():
    return midway(next(saved.values[0] for saved in MIDWAY if saved.id == "0.1.0: GKE"))


def test_an_old_gke_pool_respects_budgets_once_it_is_being_replaced_or_has_a_policy():
    plane = gke_of_the_first_release()

    def respects(name):
        return "nodeDrainConfig" in plane.real(f"pool/{name}/1").settings

    plane.settle()
    assert (respects("approved"), respects("steady")) == (True, False)
    plane.set("spec.deletionPolicy", "Protect")
    plane.settle()
    assert respects("steady")


def test_but_is_not_updated_for_a_successor_that_the_cloud_has_not_made():
    plane = gke_of_the_first_release()
    plane.fail("pool/approved/2", "quota exceeded", ready=False)
    old = plane.reconcile().resources["pool/approved/1"]
    assert "nodeDrainConfig" not in old["spec"]["forProvider"]


def test_an_old_gke_pool_with_no_zones_is_not_resized_but_its_successor_is():
    plane = gke_of_the_first_release()
    plane.machines.stock.clear()
    plane.set("spec.nodePools[approved].replacement", {"policy": "CreateFirst"})
    plane.set("spec.nodePools[approved].zones", None)
    for key in ("pool/approved/1", "pool/approved/2"):
        body, real = plane.composed[key], plane.real(key)
        put(body, RECORD, get(body, RECORD).replace(',"zones":["us-central1-a"]', ""))
        for fields in (body["spec"]["forProvider"], real.settings):
            del fields["nodeLocations"]
        real.zones, real.target, real.nodes = 2, 2, min(real.nodes, 2)
    plane.wait(0.5)
    assert plane.real("pool/approved/1").target == 2
    plane.settle()
    assert (plane.nodes("pool/approved/1"), plane.nodes("pool/approved/2")) == (0, 4)


def test_the_error_that_an_earlier_release_showed_stays_in_status():
    plane = gke_of_the_first_release()
    plane.status_of("grown")["error"] = "no stock"
    plane.settle()
    assert plane.status_of("grown")["lastFailure"] == {"generation": 2, "message": "no stock"}
    assert plane.status_of("grown")["error"] == "no stock"
