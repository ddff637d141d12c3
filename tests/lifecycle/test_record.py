"""The record across releases."""

import json
from typing import Annotated

import pytest

from function.clouds import CLOUDS
from function.pools import record as records
from function.pools.model import NEW_NODES
from tests.lifecycle.pools import (
    DELETE_FIRST,
    GKE,
    NEW,
    OLD,
    RECORD,
    edit,
    edit_record,
    nodes,
    on,
    phase,
    running,
)
from tests.sim.paths import put

VERSION_1 = {
    "version": 1,
    "cloud": "Civo",
    "cluster": {"region": "LON1"},
    "name": "gpu",
    "className": "small",
    "devices": [{"name": "gpu", "driver": "a.io", "deviceClassName": "a.io"}],
    "machine": "m",
    "architecture": "amd64",
    "credentials": {},
    "nodeCount": 2,
    "minNodes": 2,
    "maxNodes": 2,
}


def rewritten(stored, **edits):
    read = records.read(json.dumps(stored))
    return json.loads(records.write(read.pool.but(**edits), read))


def test_version_1_is_migrated_as_it_is_read_and_rewritten_only_when_it_changes():
    assert rewritten(VERSION_1) == VERSION_1
    assert rewritten(VERSION_1, name="h100") == VERSION_1 | {
        "version": 2,
        "name": "h100",
        "id": "gpu",
        "originalName": "gpu",
        "respectsDisruptionBudgets": False,
        "learnsZoneCount": False,
    }


def test_a_known_key_can_be_removed_while_unknown_ones_beside_it_stay():
    stored = rewritten(VERSION_1, labels={"a": "1", "b": "2"}, spot=True)
    stored |= {"later": 1, "credentials": {"later": 2}}
    credentials = records.read(json.dumps(stored)).pool.credentials.model_copy(update={"name": "x"})
    after = rewritten(stored, labels={"a": "3"}, spot=False, credentials=credentials)
    assert (after["labels"], "spot" in after) == ({"a": "3"}, False)
    assert (after["later"], after["credentials"]) == (1, {"later": 2, "name": "x"})


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", "[" * 10_000]
    + [json.dumps(VERSION_1 | bad) for bad in ({"version": 0}, {"version": 3}, {"nodeCount": "2"})],
    ids=lambda text: text[:30],
)
def test_what_is_not_a_record_is_unreadable(text):
    assert records.read(text) is None


def test_a_version_from_the_future_is_unreadable_even_if_it_looks_like_ours():
    assert records.read(json.dumps(rewritten(VERSION_1, spot=True) | {"version": 3})) is None


@on()
def test_a_new_setting_whose_default_is_todays_output_replaces_nothing(provider, monkeypatch):
    plane, cloud = running(provider, replacement=DELETE_FIRST), CLOUDS[provider.source]

    class Later(cloud.settings_model):
        image: Annotated[str, NEW_NODES] = "the one that nodes always had"

    today = cloud.settings
    monkeypatch.setattr(cloud, "settings_model", Later)
    monkeypatch.setattr(cloud, "settings", lambda given: Later(**dict(today(given))))
    plane.restart()
    assert plane.settle().settled
    assert nodes(plane) == {OLD: 1}


@pytest.mark.parametrize("damage", [{"cloud": "Moon"}, {"settings.serviceAccount": 7}], ids=str)
def test_a_record_that_cannot_be_rendered_from_freezes_the_xr(damage):
    plane = running(GKE)
    edit_record(plane, OLD, damage)
    assert plane.reconcile().fatal.reason == "CannotHold"


def test_a_detached_pool_with_no_record_is_reported_and_never_written_over():
    plane = running(GKE, nodeCount=4)
    put(plane.composed[OLD], RECORD, None)
    plane.restore()
    edit(plane, nodeCount=1)
    assert "CannotHold" in plane.settle().reasons
    assert (nodes(plane), phase(plane)) == ({OLD: 4}, "Held")


def test_deleting_a_pool_with_no_record_thaws_the_xr():
    plane = running(GKE)
    put(plane.composed[OLD], RECORD, None)
    put(plane.composed[OLD], "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
    assert plane.settle().settled
    assert nodes(plane) == {NEW: 1}
