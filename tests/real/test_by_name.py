"""Asking for `modelplane.ai/<DeviceClass>: N`, on the real API server and scheduler."""

import pytest

from tests.real.cards import nvidia_cards
from tests.real.nodes import pod
from tests.rig.kube import where
from tests.sim.build import device, existing, xr
from tests.sim.paths import get
from tests.sim.plane import Plane

GATES = ["MutatingAdmissionPolicy", "DRAPartitionableDevices"]


def rendered(namespaces):
    h100 = device("gpu.nvidia.com", count=8, capacity={"memory": "81559Mi"}, partitions=["1g.10gb"])
    l4 = device("gpu.nvidia.com", capacity={"memory": "23034Mi"})
    classes = xr("InferenceClass", "h100", devices=[h100]), xr("InferenceClass", "l4", devices=[l4])
    taint = {"key": "team", "value": "ml", "effect": "NoSchedule"}
    pools = [
        {"name": "east", "className": "h100", "taints": [taint]},
        {"name": "l4-a", "className": "l4"},
        {"name": "l4-b", "className": "l4"},
    ]
    dra = {"requestByName": True, "featureGates": GATES, "namespaces": namespaces}
    return (
        Plane(*existing(*classes, version="1.34", nodePools=pools, dra=dra)).reconcile().manifests
    )


def container(name, limits, **fields):
    named = {f"modelplane.ai/{key}": value for key, value in limits.items()}
    return {"name": name, "image": "app", "resources": {"limits": named}, **fields}


def asking(limits, **fields):
    return pod(containers=[container("app", limits)], **fields)


def workload(kind, limits):
    template = {
        "metadata": {"labels": {"app": kind}},
        "spec": {"containers": [container("app", limits)]},
    }
    spec = {"template": template, "selector": {"matchLabels": {"app": kind}}}
    if kind.endswith("Job"):
        template["spec"]["restartPolicy"] = "Never"
        spec = {"template": template}
    if kind == "CronJob":
        spec = {"schedule": "@daily", "jobTemplate": {"spec": spec}}
    group = "batch" if kind.endswith("Job") else "apps"
    return {"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": "work"}, "spec": spec}


def turn_on(scheduler, namespaces):
    scheduler.publish(rendered(namespaces))
    kube = scheduler.kube
    kube.wait(
        lambda: get(
            kube.dry_run(asking({"l4": 1}, namespace=namespaces[-1])), "spec.resourceClaims"
        )
    )
    kube.wait(lambda: scheduler.refusal(asking({"l5": 1})))


@pytest.fixture(scope="module", autouse=True)
def _cluster(scheduler):
    turn_on(scheduler, ["default"])
    scheduler.kube.add_namespace("other")
    for _ in range(3):
        cut = nvidia_cards(4, profiles=["1g.10gb"])
        scheduler.add_node("east", cut, nvidia_cards(4), taints=["nvidia.com/gpu", "team"])


def test_a_pod_gets_its_claim_its_placement_and_its_tolerations(scheduler):
    assert len(scheduler.run(asking({"h100": 2}))) == 2


def test_several_containers_and_classes(scheduler):
    manifest = pod(
        {"name": "own", "resourceClaimTemplateName": "h100-1"},
        containers=[
            container("a", {"h100": 1, "h100-1g10gb": 2}),
            container("b", {"h100": 1}),
            container("c", {}),
        ],
        initContainers=[
            container("borrows", {"h100": 1}),
            container("sidecar", {"h100": 1}, restartPolicy="Always"),
            container("alone", {"h100-1g10gb": 1}),
        ],
    )
    created = scheduler.kube.create(manifest)
    claims = {
        c["name"]: {claim["name"] for claim in c["resources"].get("claims", [])}
        for c in created["spec"]["containers"] + created["spec"]["initContainers"]
    }
    assert {name: len(held) for name, held in claims.items()} == {
        "a": 2,
        "b": 1,
        "c": 0,
        "borrows": 1,
        "sidecar": 1,
        "alone": 1,
    }
    assert claims["borrows"] < claims["a"]
    assert sorted("mig" in name for name in scheduler.outcome(created)) == [False] * 4 + [True] * 3


@pytest.mark.parametrize("kind", ["Job", "Deployment"])
def test_workloads(scheduler, kind):
    kube = scheduler.kube
    kube.create(workload(kind, {"h100": 1}))
    (made,) = kube.wait(
        lambda: [p for p in kube.items("v1", "Pod") if get(p, "metadata.labels.app") == kind]
    )
    assert len(scheduler.outcome(made)) == 1


def test_a_class_that_several_pools_serve_reaches_them_all_and_no_other(scheduler):
    for pool in ("l4-a", "l4-b", "not-ours"):
        scheduler.add_node(pool, nvidia_cards(memory="23034Mi"))
    assert [bool(scheduler.run(asking({"l4": 1}))) for _ in range(3)] == [True, True, False]


def test_a_pods_own_affinity_is_narrowed_and_not_replaced(scheduler):
    zone = {"key": "zone", "operator": "Exists"}
    node = {"key": "metadata.name", "operator": "In", "values": ["n"]}
    terms = {"nodeSelectorTerms": [{"matchExpressions": [zone]}, {"matchFields": [node]}]}
    affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
    spec = scheduler.kube.dry_run(asking({"l4": 1}, affinity=affinity))["spec"]
    pin = {"key": "modelplane.ai/pool", "operator": "In", "values": ["l4-a", "l4-b"]}
    assert get(
        spec,
        "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms",
    ) == [
        {"matchExpressions": [zone, pin]},
        {"matchExpressions": [pin], "matchFields": [node]},
    ]
    assert "team" not in [toleration["key"] for toleration in spec["tolerations"]]


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (asking({"h10": 1}), "there is no class h10; the classes are h100, h100-1g10gb, l4"),
        (asking({"h100": 3}), "h100 does not come in 3; ask for one of 1, 2, 4, 8"),
        (asking({"h100": 1}, namespace="other"), "namespace other has no claim templates"),
        (asking({"h100": 1, "l4": 1}), "no one pool has all"),
        (asking({"l4": 1}, nodeSelector={"modelplane.ai/pool": "east"}), "l4 is in l4-a, l4-b"),
        *(
            (workload(kind, {"h10": 1}), "there is no class h10")
            for kind in ("Deployment", "Job", "CronJob")
        ),
    ],
)
def test_a_mistake_is_refused_at_once_with_the_choices(scheduler, manifest, words):
    assert words in scheduler.refusal(manifest)


@pytest.mark.parametrize(
    "manifest",
    [
        asking({}),
        asking({}, namespace="other"),
        asking({"h100": 0}),
        asking({"h10": 1}, namespace="kube-system"),
    ],
)
def test_other_pods_are_left_alone(scheduler, manifest):
    spec = scheduler.kube.dry_run(manifest)["spec"]
    assert not spec.keys() & {"resourceClaims", "affinity"}


def test_it_works_after_being_turned_off_and_on_again_even_in_a_new_namespace(scheduler):
    for manifest in rendered(["default"]):
        if "Admission" in manifest["kind"]:
            scheduler.kube.delete(*where(manifest))
    scheduler.kube.wait(lambda: not scheduler.refusal(asking({"l5": 1})))
    turn_on(scheduler, ["default", "later"])
    assert len(scheduler.run(asking({"h100": 4}, namespace="later"))) == 4
