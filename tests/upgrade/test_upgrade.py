"""State that earlier versions stored. Add a file for each release, and never edit one."""

from pathlib import Path

import pytest

from tests.rig.files import documents
from tests.sim.paths import get
from tests.sim.plane import KEY, Plane, identity

SAVED = [
    pytest.param(state, id=f"{file.stem}: {state['name']}")
    for file in sorted(Path(__file__).parent.glob("*.yaml"))
    for state in documents(file)
]


def restored(state):
    plane = Plane(*state["manifests"])
    plane.composed = {get(body, f"metadata.annotations[{KEY}]"): body for body in state["composed"]}
    return plane


@pytest.mark.parametrize("state", SAVED)
def test_nothing_is_replaced_renamed_or_edited(state):
    plane = restored(state)
    before = dict(plane.composed)
    phases = [pool["phase"] for pool in plane.xr["status"].get("schedulablePools", [])]
    plane.reconcile()
    assert plane.dying == []
    assert list(map(identity, plane.composed.values())) == list(map(identity, before.values()))
    assert all(body["spec"] == before[key]["spec"] for key, body in plane.pools.items())
    assert [pool["phase"] for pool in plane.xr["status"].get("schedulablePools", [])] == phases


@pytest.mark.parametrize("state", SAVED)
def test_records_alone_still_hold_everything(state):
    plane = restored(state)
    before = set(plane.composed)
    plane.given = {name: body for name, body in plane.given.items() if body is plane.xr}
    assert set(plane.reconcile().resources) == before
