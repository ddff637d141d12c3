"""The contract with Crossplane."""

import random
import re
from copy import deepcopy

import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.json_format import MessageToDict

from function.core import limits
from tests.rig.files import EXAMPLES, documents
from tests.sim.build import fleet, pool
from tests.sim.clouds import BY_SOURCE
from tests.sim.paths import leaves
from tests.sim.plane import Plane
from tests.sim.wire import Reply, converse, in_process, request_for

GKE = BY_SOURCE["GKE"]
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)


@pytest.mark.parametrize("kind", ["InferenceCluster", "Unknown"])
def test_what_other_steps_made_passes_through(kind):
    xr, *classes = fleet(GKE)
    request = request_for(xr | {"kind": kind})
    request.meta.tag = "tag"
    request.context.update({"theirs": {"a": 1}})
    request.desired.composite.resource.update({"status": {"theirs": "kept"}})
    theirs = {
        "kind": "Odd",
        "a": "",
        "b": None,
        "c": 0,
        "d": False,
        "e": [],
        "f": {},
        "g": {"h": ""},
    }
    request.desired.resources["theirs"].resource.update(theirs)
    request.desired.resources["theirs"].ready = fnv1.READY_TRUE
    reply = Reply(converse(in_process(), request, classes))
    assert reply.response.meta.tag == "tag"
    assert MessageToDict(reply.response.context) == {"theirs": {"a": 1}}
    assert reply.response.desired.resources["theirs"] == request.desired.resources["theirs"]
    assert reply.status["theirs"] == "kept"
    assert ("schedulablePools" in reply.status) == (kind != "Unknown")


def test_the_input_sets_the_namespace_and_the_ttl():
    plane = Plane(*fleet(GKE))
    plane.settings = {"namespace": "gpus", "ttl": "1m30s"}
    reply = plane.settle()
    assert (reply.ttl, reply.resources["pool/gpu/1"]["metadata"]["namespace"]) == (90, "gpus")


@pytest.mark.parametrize("settings", [{"ttl": "0s"}, {"ttl": 60}, {"namspace": "a"}], ids=str)
def test_bad_input_is_fatal(settings):
    plane = Plane(*fleet(GKE))
    plane.settings = settings
    assert f"Composition: input.{next(iter(settings))}" in plane.reconcile().fatal.message


def test_requirements_are_the_same_bytes_on_every_call_and_every_path():
    xr, *classes = fleet(GKE, pool(GKE), pool(GKE, "b", "large"), pool(GKE, "c", "missing"))
    call, seen = in_process(), []

    def spy(request):
        response = call(request)
        seen.append(response.requirements.SerializeToString())
        return response

    converse(spy, request_for(xr), classes)
    assert len(seen) == 2
    assert seen[0] == seen[1]


def test_both_conditions_are_set_on_every_final_answer():
    plane = Plane(*fleet(GKE))
    states = []
    for name in ("small", "missing", 7):
        plane.set("spec.nodePools[gpu].className", name)
        plane.set("spec.stack", "Other" if name == 7 else None)
        conditions = plane.settle().response.conditions
        states.append({c.type: c.status == fnv1.STATUS_CONDITION_TRUE for c in conditions})
    assert states == [dict.fromkeys(("Valid", "PoolsSettled"), ok) for ok in (True, False, False)]


def shuffled(value, generator, key=""):
    if isinstance(value, dict):
        keys = generator.sample(list(value), len(value))
        return {k: shuffled(value[k], generator, k) for k in keys}
    if isinstance(value, list):
        entries = value if key == "selectors" else generator.sample(value, len(value))
        return [shuffled(entry, generator) for entry in entries]
    return value


@each_example
def test_order_means_nothing(example):
    plane = Plane(*documents(example))
    name = next(name for name, body in plane.given.items() if body is plane.xr)
    other = Plane(*shuffled(documents(example), random.Random(1)), xr=name)
    assert other.reconcile().response == plane.reconcile().response


@each_example
def test_a_second_reconcile_changes_nothing_and_no_number_is_a_float(example):
    plane = Plane(*documents(example))
    first = plane.reconcile()
    second = plane.reconcile()
    assert (second.resources, second.status) == (first.resources, first.status)
    for path, value in leaves([plane.settle().resources, plane.reply.status]):
        assert not isinstance(value, float), path
        if not path.endswith("[driversPreset]") and "driversPreset" not in str(value):
            assert not re.search(r"(?<![.\d])\d+\.0(?![.\d])", str(value)), path


@each_example
def test_what_we_compose_can_be_decoded_when_it_comes_back_with_managed_fields(example):
    # They repeat an object's shape four levels down, and protobuf gives up at about 32.
    resources = Plane(*documents(example)).settle().resources
    depths = [path.count("][") + 1 for path, _ in leaves(resources)]
    assert max(depths) + 4 <= limits.OBJECT_DEPTH


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_objects_too_deep_for_protobuf_are_passed_over_or_refused():
    plane = Plane(*fleet(GKE))
    before = plane.settle().resources
    plane.composed["later"] = {
        "apiVersion": "v1",
        "kind": "Deep",
        "metadata": {"name": "x"},
        "spec": nested(50),
    }
    plane.composed["pool/gpu/1"]["metadata"]["managedFields"] = [nested(50)]
    assert plane.reconcile().resources == before
    plane.set("spec.nodePools[gpu].labels", nested(50))
    assert "spec.nodePools: it must be a list" in plane.reconcile().fatal.message


def largest(namespaces):
    xr, small, _ = fleet(GKE, dra={"namespaces": [f"team-{n}" for n in range(namespaces)]})
    classes = [deepcopy(small) | {"metadata": {"name": f"{n:02}{'c' * 50}"}} for n in range(32)]
    names = [item["metadata"]["name"] for item in classes]
    xr["spec"]["nodePools"] = [pool(GKE, name[:40], name) for name in names]
    return Plane(xr, *classes)


@pytest.mark.parametrize(
    ("namespaces", "refusal"), [(10, None), (38, "Crossplane accepts"), (200, "DRA objects")]
)
def test_no_response_is_too_large_for_crossplane(namespaces, refusal):
    reply = largest(namespaces).reconcile()
    assert reply.response.ByteSize() < limits.RESPONSE_BYTES
    assert refusal in reply.fatal.message if refusal else not reply.fatal


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("spec.nodePools", [pool(GKE, f"p{n}") for n in range(limits.POOLS + 1)]),
        ("spec.dra.namespaces", [f"n{n}" for n in range(limits.NAMESPACES + 1)]),
        (
            "spec.claims",
            [{"name": f"c{n}", "devices": [{"name": "a"}]} for n in range(limits.CLAIMS + 1)],
        ),
        ("spec.cluster.gke.kubernetesVersion", "1" * limits.SPEC_BYTES),
    ],
    ids=["pools", "namespaces", "claims", "bytes"],
)
def test_input_past_a_limit_is_refused_and_nothing_is_lost(path, value):
    plane = Plane(*fleet(GKE))
    plane.settle()
    plane.set(path, value)
    assert plane.reconcile().fatal.reason == "LimitExceeded"


def test_status_and_events_are_bounded():
    labels = {f"bad label {n}": "" for n in range(50)}
    reply = Plane(*fleet(GKE, pool(GKE, labels=labels), pool(GKE, "b", labels=labels))).reconcile()
    assert (len(reply.problems), reply.status["problemsOmitted"]) == (64, 36)
    assert len(reply.response.results) == limits.RESULTS
