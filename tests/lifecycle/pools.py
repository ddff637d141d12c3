"""Running pools to start a test from, and the edits that tests make to them."""

import json
import re
from copy import deepcopy
from functools import cache

import pytest

from tests.sim.build import fleet, pool
from tests.sim.clouds import BY_SOURCE, PROVIDERS
from tests.sim.paths import get, put
from tests.sim.plane import Plane

OLD, NEW, THIRD = "pool/gpu/1", "pool/gpu/2", "pool/gpu/3"
ENTRY = "spec.nodePools[gpu]"
RECORD = "metadata.annotations[modelplane.ai/record]"
GKE, EKS, AKS, NEBIUS, VULTR, CIVO = PROVIDERS
CREATE_FIRST, DELETE_FIRST = {"policy": "CreateFirst"}, {"policy": "DeleteFirst"}


def on(*sources, but=()):
    """Run a test on these clouds, or on all."""
    providers = [BY_SOURCE[source] for source in sources or BY_SOURCE if source not in but]
    return pytest.mark.parametrize("provider", providers, ids=lambda provider: provider.source)


def running(provider, *others, spec=None, **fields):
    """The pool `gpu` with these fields, and any other entries."""
    manifests = fleet(provider, pool(provider, **fields), *others, **(spec or {}))
    # With a config of the user's there is no Usage for each Object, which halves the work.
    put(manifests[0], "spec.cluster.access", {"providerConfigRef": {"name": "prod"}})
    return deepcopy(_settled(json.dumps(manifests)))


@cache
def _settled(manifests):
    plane = Plane(*json.loads(manifests))
    assert plane.settle().ready
    return plane


def grown(provider, nodes, **fields):
    """Autoscaled from one node to so many, which its provider has reported."""
    plane = running(provider, **{"maxNodeCount": 8} | fields)
    plane.autoscale(OLD, nodes)
    plane.settle()
    return plane


def edit(plane, name="gpu", **fields):
    for field, value in fields.items():
        plane.set(f"spec.nodePools[{name}].{field}", value)


def replace_with_stock(plane, provider, stock, **fields):
    """Ask for the large machine, of which only so many exist."""
    plane.machines.stock[provider.machines[1]] = stock
    edit(plane, className="large", **fields)


def approve(plane, name="gpu"):
    """Copy the token that status offers."""
    plane.set(f"spec.nodePools[{name}].replacement.approve", token(plane, name))


def token(plane, name="gpu"):
    return plane.status_of(name)["replacement"]["token"]


def phase(plane, name="gpu"):
    return plane.status_of(name)["phase"]


def nodes(plane):
    """Every real pool's Ready nodes, by the key that made it."""
    keys = [real.key for real in plane.machines.pools]
    assert len(set(keys)) == len(keys), "one resource made two pools"
    return {real.key: real.nodes for real in plane.machines.pools}


def reasons_for_deleting(plane, key):
    """The reason of each Event that says so."""
    return [
        event.reason
        for event in plane.events
        if re.search(rf"(Deleting|Leaving|,) {re.escape(key)}[:,]", event.message)
    ]


def edit_record(plane, key, edits):
    record = json.loads(get(plane.composed[key], RECORD))
    for path, value in edits.items():
        put(record, path, value)
    put(plane.composed[key], RECORD, json.dumps(record))


def record(plane, key):
    return json.loads(get(plane.composed[key], RECORD))


def unknown_machine(plane, provider, name="next/next", class_name="large"):
    """Give a class a machine that the catalogue lacks. On Nebius the name is platform/preset."""
    block = get(plane.given[f"InferenceClass/{class_name}"], "spec.provisioning")
    block = block[provider.source.lower()]
    fields = [field for field in block if field != "accelerator"]
    block |= dict(zip(sorted(fields), name.split("/"), strict=False))
