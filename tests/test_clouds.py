"""The suite that every cloud passes. tests/lifecycle plays the life of a pool on each, too."""

import re

import pytest

from function.clouds import CLOUDS
from function.clouds.facts import Feature
from function.pools.changes import declarations, declared_for
from function.pools.model import OURS, Change, Pool
from tests.lifecycle.pools import (
    CREATE_FIRST,
    ENTRY,
    OLD,
    edit,
    grown,
    nodes,
    phase,
    record,
    running,
)
from tests.sim.build import class_of, fleet, pool, xr
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import get
from tests.sim.plane import Plane


@pytest.fixture(params=PROVIDERS, ids=lambda provider: provider.source)
def provider(request):
    return request.param


def test_the_suite_has_every_cloud():
    assert {provider.source for provider in PROVIDERS} == set(CLOUDS)


def test_a_pool_has_the_nodes_that_were_asked_for(provider):
    plane = running(provider, nodeCount=3)
    assert plane.nodes(OLD) == 3
    status = plane.status_of("gpu")
    assert (status["phase"], status["observedNodes"], status["nodes"]) == ("Ready", 3, 3)
    assert status["cloudName"] == get(plane.pools[OLD], provider.name)


def test_the_xr_is_not_ready_until_its_pool_is(provider):
    plane = Plane(*fleet(provider))
    plane.out_of_stock.add(OLD)
    assert not plane.settle().ready


def test_names_fit_the_cloud_and_differ_however_alike_the_pools_are(provider):
    names = ["gpu-a100-east", "gpu-a100-east-2", "8x", "system", "a" * 40, "a" * 39 + "b"]
    pools = [pool(provider, name) for name in names]
    bodies = [
        body
        for cluster in ("prod", "prod.eu", "p" * 63)
        for plane in [Plane(*fleet(provider, *pools, name=cluster))]
        for body in (plane.reconcile() and plane.pools).values()
    ]
    for path, rule in ((provider.name, provider.name_rule), ("metadata.name", "[-a-z0-9]{1,63}")):
        given = {get(body, path) for body in bodies}
        assert len(given) == 3 * len(names)
        assert all(re.fullmatch(rule, name) for name in given)


def test_an_unnamed_cluster_is_found_by_label(provider):
    plane = Plane(*fleet(provider))
    plane.set(
        f"spec.cluster.{provider.source.lower()}.{CLOUDS[provider.source].facts.cluster_field}",
        None,
    )
    fields = plane.reconcile().resources[OLD]["spec"]["forProvider"]
    (selector,) = (v for k, v in fields.items() if k.endswith("Selector") and "subnet" not in k)
    assert selector == {"matchLabels": {"modelplane.ai/cluster": "prod"}}


def test_the_clusters_version_never_reaches_a_pool(provider):
    assert "1.36" not in str(running(provider).pools[OLD])


def test_counts_labels_and_taints_change_in_place(provider):
    plane = running(provider)
    plane.set(f"{ENTRY}.nodeCount", 2)
    plane.set(f"{ENTRY}.labels", {"team": "vision"})
    plane.set(f"{ENTRY}.taints", [{"key": "only", "value": "us", "effect": "NoExecute"}])
    plane.settle()
    fields = plane.pools[OLD]["spec"]["forProvider"]
    assert (list(plane.pools), plane.nodes(OLD)) == ([OLD], 2)
    assert "vision" in str(get(fields, provider.labels))
    assert "modelplane.ai/pool" in str(get(fields, provider.labels))
    assert "only" in str(get(fields, provider.taints))
    toleration = {"key": "only", "operator": "Exists", "effect": "NoExecute"}
    assert toleration in plane.status_of("gpu")["pod"]["tolerations"]


def test_an_autoscaler_is_never_fought(provider):
    plane = grown(provider, 3)
    edit(plane, maxNodeCount=10)
    plane.settle()
    assert get(plane.pools[OLD], f"spec.forProvider.{provider.size}") is None
    plane.autoscale(OLD, 10)
    assert plane.settle().settled
    assert nodes(plane) == {OLD: 10}


def test_a_missing_class_holds_the_pool_exactly_as_it_was(provider):
    plane = grown(provider, 3, replacement={"policy": "DeleteFirst"})
    before = plane.reply.resources
    del plane.given["InferenceClass/small"]
    plane.restart()
    reply = plane.settle()
    assert (reply.resources, reply.ready, nodes(plane)) == (before, False, {OLD: 3})


def test_a_pool_that_is_ready_but_not_synced_is_a_problem(provider):
    plane = running(provider)
    plane.fail(OLD, "quota exceeded", ready=True)
    reply = plane.reconcile()
    assert (reply.ready, phase(plane)) == (False, "Failing")
    assert "quota exceeded" in reply.problem("ProviderError")


# Every feature that a cloud declares reaches its provider, and every other is refused.

RESERVATIONS = {
    "GKE": {"zone": "us-central1-a", "name": "cr-0a"},
    "EKS": {"region": "us-west-2", "type": "OnDemand", "id": "cr-0a"},
    "AKS": {"id": "cr-0a"},
    "Nebius": {"id": "cr-0a"},
}
FABRIC_MACHINES = {
    "EKS": "p5.48xlarge",
    "AKS": "Standard_ND96isr_H100_v5",
    "Nebius": "gpu-h100-sxm/8gpu-128vcpu-1600gb",
}
OTHER_ZONE = {"GKE": "us-central1-f", "EKS": "us-west-2c", "AKS": "3"}


def asking_for(feature, provider):
    """The entry's fields, and text that only this feature puts in what the provider is sent."""
    source, zone = provider.source, OTHER_ZONE.get(provider.source, "far-1")
    infiniband = {"infiniband": {"fabric": "fabric-9"}} if source == "Nebius" else {}
    return {
        Feature.ZONES: ({"zones": [zone]}, f"'{zone}'"),
        Feature.SPOT: ({"capacityType": "Spot"}, "'spot'|'preemptible'"),
        Feature.RESERVATIONS: ({"reservationRef": {"name": "held"}}, "cr-0a"),
        Feature.CAPACITY_BLOCKS: ({"capacityBlock": {"capacityReservationId": "cr-0b"}}, "cr-0b"),
        Feature.TAGS: ({"tags": {"payer": "research"}}, "research"),
        Feature.EFA: ({"fabric": {"type": "EFA"}}, "'efa-only'"),
        # AKS has no setting for it: the size has it.
        Feature.INFINIBAND: ({"fabric": {"type": "InfiniBand"} | infiniband}, "fabric-9|isr_H100"),
        Feature.EMPTY_POOLS: ({"nodeCount": 0}, "(Count|Size)': 0"),
    }[feature]


def with_reservation(plane, provider):
    source = provider.source if provider.source in RESERVATIONS else "GKE"
    block = {"provider": source, source.lower(): RESERVATIONS[source]}
    plane.given["CapacityReservation/held"] = xr("CapacityReservation", "held", **block)


@pytest.mark.parametrize("feature", sorted(set(Feature) - {Feature.AUTOSCALER}), ids=str)
def test_a_feature_is_rendered_if_it_is_declared_and_refused_if_not(provider, feature):
    plane, (fields, evidence) = Plane(*fleet(provider)), asking_for(feature, provider)
    with_reservation(plane, provider)

    def sent():
        specs = [body["spec"] for body in plane.composed.values() if body["kind"] != "Object"]
        return re.search(evidence, str([spec.get("forProvider") for spec in specs]), re.IGNORECASE)

    assert plane.reconcile()
    assert not sent()
    plane = Plane(*plane.given.values())
    if "fabric" in fields and (machine := FABRIC_MACHINES.get(provider.source)):
        plane.given["InferenceClass/small"] = class_of(provider.source, machine, "small")
    edit(plane, **fields)
    reply = plane.settle()
    if feature in CLOUDS[provider.source].facts.features:
        assert reply.ready
        assert sent()
    else:
        assert "Unsupported" in reply.reasons
        assert not plane.pools


def test_an_autoscaler_is_turned_on_if_it_is_declared_and_asked_for_if_not(provider):
    plane = running(provider, maxNodeCount=7)
    declared = Feature.AUTOSCALER in CLOUDS[provider.source].facts.features
    assert ("AutoscalerRequired" in plane.reply.reasons) != declared
    assert plane.real(OLD).bounds == (1, 7) or not declared


def test_its_facts_agree_with_its_provider(provider):
    facts = CLOUDS[provider.source].facts
    ours = (facts.node_label, facts.node_label_is_id, facts.chooses_id, facts.keeps_trying)
    theirs = (
        provider.node_label,
        provider.labelled_by_id,
        provider.chooses_id,
        provider.keeps_trying,
    )
    assert (*ours, facts.relabels_nodes) == (*theirs, provider.relabels_nodes)


# Every field has the kind of change that it declares.


def test_every_field_of_the_record_is_declared_or_is_the_functions_own():
    ours = {name for name, field in Pool.model_fields.items() if OURS in field.metadata}
    assert sorted([*ours, *dict(declarations(Pool))]) == sorted(Pool.model_fields)
    for cloud in CLOUDS.values():
        declared = dict(declarations(cloud.settings_model))
        assert list(declared) == list(cloud.settings_model.model_fields)
        assert all(field.change is Change.NEW_NODES for field in declared.values())


def edits_of(provider):
    """By field of Pool or of the cloud's settings: an edit that changes it, as `class path`."""
    name = provider.source.lower()
    cluster, machine = f"spec.cluster.{name}", f"small spec.provisioning.{name}"
    subnets = [{"id": "subnet-1", "zone": "us-west-2a"}]
    reserved = {f"{ENTRY}.reservationRef": {"name": "held"}}
    fabric = {"type": "InfiniBand", "infiniband": {"fabric": "fabric-9"}}
    lenient = {"small spec.hardwareCheck": "Warn"}
    return {
        "machine": {f"{ENTRY}.className": "large"},
        "architecture": {"small spec.provisioning.architecture": "arm64"} | lenient,
        "disk_size_gb": {f"{machine}.diskSizeGb": 200},
        "zones": {f"{ENTRY}.zones": [OTHER_ZONE.get(provider.source, "far-1")]},
        "spot": {f"{ENTRY}.capacityType": "Spot"},
        "reservation": reserved,
        "class_name": {f"{ENTRY}.className": "twin"},
        "devices": {"small spec.devices[gpu].attributes.brand": {"string": "Nvidia"}},
        "node_count": {f"{ENTRY}.nodeCount": 3},
        "min_nodes": {f"{ENTRY}.nodeCount": 3},
        "max_nodes": {f"{ENTRY}.maxNodeCount": 4},
        "autoscaled": {f"{ENTRY}.maxNodeCount": 4},
        "name": {f"{ENTRY}.previousName": "gpu", f"{ENTRY}.name": "renamed"},
        "previous_name": {f"{ENTRY}.previousName": "long-gone"},
        "credentials": {f"{cluster}.credentials": {"name": "other"}},
        "labels": {f"{ENTRY}.labels": {"team": "vision"}},
        "taints": {f"{ENTRY}.taints": [{"key": "only", "value": "us", "effect": "NoSchedule"}]},
        "tags": {f"{ENTRY}.tags": {"payer": "research"}},
        "deletion_policy": {"spec.deletionPolicy": "Orphan"},
        "has_own_policy": {f"{ENTRY}.deletionPolicy": "Delete"},
        "service_account": {f"{cluster}.serviceAccount": "nodes@acme.example"},
        "node_role_arn": {f"{cluster}.nodeRoleArn": "arn:aws:iam::1:role/nodes"},
        "subnets": {f"{cluster}.subnets": subnets},
        "security_group_ids": {f"{cluster}.securityGroupIds": ["sg-1"]} | reserved,
        "subnet_id": {f"{cluster}.subnetId": "/subscriptions/s/subnets/nodes"},
        "drivers_preset": {f"{machine}.driversPreset": "cuda12.8"},
        "fabric": {f"{ENTRY}.fabric": {"type": "EFA"} if name == "eks" else fabric} | lenient,
        "accelerator": {f"{machine}.accelerator.type": "nvidia-other"} | lenient,
        "vendor": {
            "small spec.devices[gpu]": {
                "name": "gpu",
                "driver": "gpu.amd.com",
                "deviceClassName": "gpu.amd.com",
            }
        }
        | lenient,
        "reservation_name": reserved,
    }


def fields_to_edit():
    for provider in PROVIDERS:
        cloud = CLOUDS[provider.source]
        declared = {**declared_for(cloud), **dict(declarations(cloud.settings_model))}
        for name, field in declared.items():
            if field.change is not Change.IDENTITY and name != "settings":
                yield pytest.param(provider, name, field, id=f"{provider.source}-{name}")


@pytest.mark.parametrize(("provider", "name", "declared"), list(fields_to_edit()))
def test_an_edit_does_what_its_field_declares(provider, name, declared):
    """The simulated provider refuses, or rebuilds nodes for, whatever the real one does."""
    plane = running(provider, nodeCount=2)
    plane.given["InferenceClass/twin"] = class_of(provider.source, provider.machines[0], "twin")
    with_reservation(plane, provider)
    if name == "reservation_name":  # Another name for the reservation that it has.
        edit(plane, reservationRef={"name": "first"}, replacement=CREATE_FIRST)
        plane.given["CapacityReservation/first"] = plane.given["CapacityReservation/held"] | {
            "metadata": {"name": "first"}
        }
        plane.settle()
        plane.machines.losses.clear()
    ((key, before),) = ((key, record(plane, key)) for key in plane.pools)
    for target, value in edits_of(provider)[name].items():
        owner, _, path = target.rpartition(" ")
        plane.set(path, value, owner and f"InferenceClass/{owner}")
    reply = plane.wait(3)
    (status,) = reply.status["schedulablePools"]
    assert (list(nodes(plane)), plane.losses, "ProviderError" in reply.reasons) == (
        [key],
        [],
        False,
    )
    if status["phase"] == "Held":  # This cloud lacks the field.
        assert reply.reasons & {"Unsupported", "ClassInvalid"}
    elif declared.change is Change.IN_PLACE:
        assert record(plane, key)[declared.shown_as] != before.get(declared.shown_as)
        assert "replacement" not in status
    else:
        assert any(c.startswith(declared.shown_as) for c in status["replacement"]["changes"])
