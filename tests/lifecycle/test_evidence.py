"""What counts as having nodes, and what status says while a pool does not."""

import pytest

from tests.lifecycle.pools import (
    AKS,
    CIVO,
    CREATE_FIRST,
    EKS,
    GKE,
    NEBIUS,
    NEW,
    OLD,
    THIRD,
    VULTR,
    approve,
    edit,
    grown,
    nodes,
    on,
    phase,
    replace_with_stock,
    running,
    token,
)
from tests.sim import conditions
from tests.sim.build import fleet, pool
from tests.sim.paths import put
from tests.sim.plane import Plane

PROBE = "probe/gpu/2"


def handing_over(provider, stock=None, **fields):
    plane = running(provider, **{"nodeCount": 4, "replacement": CREATE_FIRST} | fields)
    replace_with_stock(plane, provider, 100 if stock is None else stock)
    return plane


@on()
def test_a_steady_pool_has_no_probe_and_says_who_counted_its_nodes(provider):
    plane = running(provider, nodeCount=2)
    status, said = plane.status_of("gpu"), plane.reply.condition("PoolsSettled").message
    expected = ("Provider", 2, "")
    if provider is not NEBIUS:
        expected = ("Nobody", None, "nobody has counted the nodes of gpu")
    assert (status["countedBy"], status.get("readyNodes"), said) == expected
    assert plane.probes == {}


@on()
def test_only_a_cloud_with_no_count_of_its_own_is_probed(provider):
    plane = handing_over(provider, 3)
    reply = plane.wait(10)
    if provider is CIVO:  # Its nodes are labelled with an id that is known only after creation.
        assert plane.probes == {}
    reply = plane.settle()
    assert list(plane.probes) == ([] if provider is NEBIUS else [PROBE])
    replacement = plane.status_of("gpu")["replacement"]
    assert (replacement["readyNodes"], replacement["neededNodes"]) == (3, 4)
    assert replacement["cloudName"] == plane.real(NEW).name
    assert not reply.ready


def test_the_probe_tolerates_the_pools_taints_and_uses_the_inputs_image():
    plane = handing_over(AKS, taints=[{"key": "only", "effect": "NoExecute"}], capacityType="Spot")
    plane.settings = {"probeImage": "mirror.example.com/pause:3"}
    plane.wait(0.5)
    assert "mirror.example.com/pause:3" in str(plane.probes[PROBE])
    plane.settle()
    assert nodes(plane) == {NEW: 4}


def test_a_hand_over_ends_minutes_after_the_nodes_arrive_and_not_a_poll_later():
    for provider in (GKE, NEBIUS):
        plane = handing_over(provider, 0)
        plane.settle()
        plane.machines.stock.clear()
        plane.wait(3)
        assert list(plane.pools) == [NEW]
        assert plane.settle().ready
        assert "error" not in plane.status_of("gpu")
        assert plane.status_of("gpu")["lastFailure"]["generation"] == 2


@on(but=("Nebius",))
def test_if_the_probe_cannot_be_made_a_token_is_offered_at_once(provider):
    plane = handing_over(provider)
    plane.workload.forbids_daemon_sets = True
    said = plane.wait(5).problem("ProbeFailed")
    assert "is forbidden" in said
    assert token(plane) in said
    assert nodes(plane) == {OLD: 4, NEW: 4}
    approve(plane)
    reply = plane.settle()
    assert (nodes(plane), plane.probes, reply.ready, reply.problems) == ({NEW: 4}, {}, True, [])


def test_a_probe_that_has_lost_the_cluster_is_not_believed():
    plane = handing_over(GKE, replacement={})
    plane.settle()
    approve(plane)
    plane.tick()
    approval = plane.xr["spec"]["nodePools"][0].pop("replacement")
    plane.settle()
    plane.workload.reachable = False
    plane.wait(1)
    edit(plane, replacement=approval)
    assert "ProbeFailed" in plane.settle().reasons
    assert nodes(plane) == {OLD: 4, NEW: 4}


def test_nor_is_an_old_pools_probe_before_its_controller_has_seen_it():
    plane = grown(GKE, 2, replacement=CREATE_FIRST)
    edit(plane, className="large")
    for _ in range(10):
        plane.tick()
        unseen = {"desiredNumberScheduled": 0, "numberReady": 0}
        if "probe/gpu/1" in plane.probes:
            put(plane.probes["probe/gpu/1"], "status.atProvider.manifest.status", unseen)
    assert nodes(plane) == {OLD: 2, NEW: 2}
    plane.machines.now += 3600
    assert "old generation's nodes have not" in plane.reconcile().problem("ReplacementStalled")


def test_nodes_on_which_the_probe_cannot_start_are_named_and_kept():
    plane = handing_over(AKS)
    plane.workload.pulls_images = False
    assert "on 4 more, the probe's pod is not Ready" in plane.wait(21).problem("ReplacementStalled")
    approve(plane)
    plane.settle()
    assert nodes(plane) == {NEW: 4}


@pytest.mark.parametrize(
    ("provider", "fields", "minutes"),
    [(GKE, {}, 40), (NEBIUS, {}, 20), (GKE, {"deadline": "5m"}, 5)],
)
def test_the_deadline_changes_status_and_deletes_nothing(provider, fields, minutes):
    plane = handing_over(provider, 1, replacement=CREATE_FIRST | fields)
    plane.settings = {"ttl": "1h"}
    due = conditions.timestamp(plane.machines.now + 60 * minutes)
    reply = plane.wait(minutes - 0.5)
    assert (reply.reasons & {"Replacing", "ReplacementStalled"}, reply.ttl) == ({"Replacing"}, 60)
    assert plane.status_of("gpu")["replacement"]["deadline"] == due
    assert "token" not in plane.status_of("gpu")["replacement"]
    plane.reconcile()
    plane.machines.now += 30  # And nothing else changes, so only the clock can expire the cache.
    said = plane.reconcile().problem("ReplacementStalled")
    assert [way in said for way in (due, "undo", "lower nodeCount", token(plane))] == [True] * 4
    plane.settle()
    assert nodes(plane) == {OLD: 4, NEW: 1}


@on()
def test_the_token_spares_a_successor_that_can_still_fill(provider):
    plane = handing_over(provider, 2)
    plane.wait(65)
    assert token(plane).startswith("delete-both-") != provider.keeps_trying
    approve(plane)
    plane.settle(delete=False)
    assert list(plane.pools) == ([NEW] if provider.keeps_trying else [])
    plane.settle()
    assert phase(plane) in ("Degraded", "Failing")
    assert list(nodes(plane).items()) == [(NEW if provider.keeps_trying else THIRD, 2)]

    edit(plane, className="small")  # The token that is still there deletes nothing more.
    plane.out_of_stock.add(provider.machines[0])
    plane.settle()
    assert list(nodes(plane).values()) == [2]


def test_a_token_that_spares_the_successor_never_comes_to_delete_it():
    plane = handing_over(EKS, 2)
    plane.wait(21)  # EKS is still trying.
    spares = token(plane)
    plane.settle()
    edit(plane, replacement={"approve": spares})
    plane.settle()
    assert (nodes(plane), phase(plane)) == ({OLD: 4, NEW: 2}, "Replacing")
    assert token(plane) != spares


def test_a_refused_successor_is_not_probed_and_is_kept_by_the_token():
    plane = running(AKS, replacement=CREATE_FIRST)
    plane.out_of_stock.add(NEW)
    edit(plane, className="large")
    plane.wait(21)
    assert plane.status_of("gpu")["error"] == "the zone is out of GPUs"
    approve(plane)
    plane.out_of_stock.clear()
    plane.settle()
    assert nodes(plane) == {NEW: 1}


@on("GKE", "Nebius")
def test_a_first_generation_that_failed_is_counted_until_it_has_its_nodes(provider):
    plane = Plane(*fleet(provider, pool(provider, nodeCount=2, minNodeCount=2, maxNodeCount=4)))
    plane.machines.stock[provider.machines[0]] = 1
    assert "it has 1 of its 2 nodes" in plane.settle().problem("PoolDegraded")
    failure = plane.status_of("gpu")["lastFailure"]
    assert plane.status_of("gpu")["error"] == failure["message"]
    plane.machines.stock.clear()
    assert plane.settle().ready
    assert (plane.probes, plane.status_of("gpu")["lastFailure"]) == ({}, failure)


def test_a_pool_that_may_be_empty_is_degraded_until_it_has_what_it_started_with():
    plane = Plane(*fleet(GKE, pool(GKE, nodeCount=2, minNodeCount=0, maxNodeCount=4)))
    plane.machines.stock[GKE.machines[0]] = 0
    assert not plane.settle().ready
    plane.autoscale(OLD, 0)
    assert plane.settle().ready


def test_a_failure_leaves_a_pool_provisioning_until_the_probe_answers_or_fails():
    plane = Plane(*fleet(AKS))
    plane.out_of_stock.add(OLD)
    plane.settle()
    plane.out_of_stock.clear()
    plane.workload.run = lambda body, source: None
    assert (plane.settle().ready, phase(plane)) == (False, "Provisioning")
    plane.fail("probe/gpu/1", "forbidden", ready=False)
    assert (plane.reconcile().reasons, phase(plane)) == ({"ProbeFailed"}, "Ready")


def test_a_passing_failure_to_read_the_cloud_is_remembered_and_starts_no_probe():
    plane = running(GKE)
    plane.fail(OLD, "credentials have expired", ready=True)
    at = conditions.timestamp(plane.machines.now)
    assert plane.settle().ready
    failure = {"generation": 1, "message": "credentials have expired", "at": at}
    assert plane.status_of("gpu")["lastFailure"] == failure
    assert not any("probe" in event.message for event in plane.events)


@pytest.mark.parametrize(
    ("provider", "at_provider", "expected"),
    [
        (GKE, {"nodeCount": 2}, (2, "Ready")),
        (GKE, {"nodeCount": 1}, (1, "Degraded")),
        # The mean of three zones is rounded down, so this may be two nodes.
        (GKE, {"nodeCount": 0, "nodeLocations": ["a", "b", "c"]}, (0, "Ready")),
        (GKE, {"nodeCount": 0, "nodeLocations": ["a", "b"]}, (0, "Degraded")),
        (GKE, {"nodeCount": 3, "nodeLocations": ["a", "b"]}, (6, "Ready")),
        (GKE, {"nodeCount": 3, "nodeLocations": "a b"}, (3, "Ready")),
        (GKE, {}, (None, "Ready")),
        (EKS, {"scalingConfig": {"desiredSize": 2}, "status": "UPDATING"}, (2, "Ready")),
        (EKS, {"scalingConfig": {"desiredSize": 2}, "status": "CREATING"}, (2, "Provisioning")),
        (EKS, {"scalingConfig": {"desiredSize": 2}, "status": "DEGRADED"}, (2, "Degraded")),
        (EKS, {"scalingConfig": {"desiredSize": 2}, "status": "CREATE_FAILED"}, (2, "Failing")),
        (AKS, {"nodeCount": 1}, (1, "Degraded")),
        (CIVO, {"nodeCount": 1}, (1, "Degraded")),
        (NEBIUS, {"status": {"nodeCount": 2, "readyNodeCount": 1}}, (2, "Degraded")),
        (NEBIUS, {"status": {"nodeCount": 2}}, (2, "Degraded")),
        (NEBIUS, {"status": {"targetNodeCount": 2}}, (0, "Degraded")),
        (NEBIUS, {}, (None, "Ready")),
        (VULTR, {"nodeQuantity": 2, "status": "pending"}, (2, "Degraded")),
        (VULTR, {"nodeQuantity": 2, "status": "active"}, (2, "Ready")),
        (VULTR, {"nodeQuantity": 2, "nodes": [{"status": "active"}, {}, "x"]}, (2, "Degraded")),
    ],
    ids=lambda value: getattr(value, "source", None),
)
def test_what_each_provider_reports_of_a_pool_of_two(provider, at_provider, expected):
    plane = running(provider, nodeCount=2)
    put(plane.composed[OLD], "status.atProvider", at_provider)
    reply, status = plane.reconcile(), plane.status_of("gpu")
    assert (status.get("observedNodes"), status["phase"]) == expected
    assert ("PoolDegraded" in reply.reasons) == (expected[1] in ("Degraded", "Failing"))
    bad_state = at_provider.get("status") in ("DEGRADED", "CREATE_FAILED")
    assert status.get("error") == (
        f"the node group is {at_provider['status']}" if bad_state else None
    )


@pytest.mark.parametrize(
    ("provider", "at_provider"),
    [(NEBIUS, {"status": {"targetNodeCount": 1}}), (VULTR, {"status": "pending"})],
)
def test_no_report_of_a_node_is_taken_for_none(provider, at_provider):
    plane = running(provider)
    put(plane.composed[OLD], "status.atProvider", at_provider)
    assert "0 of its 1 nodes" in plane.reconcile().problem("PoolDegraded")
