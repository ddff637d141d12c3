"""The real scheduler, given only objects that we rendered."""

import pytest

from tests.real.cards import deckhouse_card, nvidia_cards
from tests.real.nodes import pod
from tests.rig.files import documents
from tests.rig.programs import ROOT
from tests.sim.build import class_of, device, existing, fleet, pool, xr
from tests.sim.clouds import BY_SOURCE
from tests.sim.plane import Plane

VFIO_READY = {"node.deckhouse.io/gpu-vfio-ready": "true"}


def publish(scheduler, *objects, edits=None):
    plane = Plane(*objects)
    for path, value in (edits or {}).items():
        plane.set(path, value)
    reply = plane.reconcile()
    assert [problem for problem in reply.problems if problem["severity"] == "Error"] == []
    scheduler.publish(reply.manifests)
    return reply


def example(name, class_name=None):
    objects = documents(ROOT / "examples" / name)
    if class_name:  # Tests share one cluster, so each has DeviceClasses of its own.
        objects[0]["metadata"]["name"] = objects[1]["spec"]["nodePools"][0]["className"] = (
            class_name
        )
    return objects


def test_a_template_binds_to_its_model_among_other_drivers_devices_and_to_no_other(
    scheduler, slices
):
    gpus = device(
        "gpu.nvidia.com",
        count=8,
        attributes={"architecture": "Ampere"},
        capacity={"memory": "40Gi"},
    )
    efa = device("dra.net", "efa", count=4, deviceClassName="a100-efa", attributes={"rdma": True})
    reply = publish(scheduler, *existing(xr("InferenceClass", "a100", devices=[gpus, efa])))
    fields = reply.status["schedulablePools"][0]["pod"]

    scheduler.add_node("a100", slices["nvidia-t4-x2"], slices["nvidia-h200"], slices["dranet-efa"])
    waiting = scheduler.kube.create(pod("a100-2", **fields))
    assert scheduler.outcome(waiting) is None

    others = [slices[name] for name in ("dranet-efa", "cpu-grouped", "nvidia-compute-domain")]
    scheduler.add_node("a100", *others, slices["nvidia-a100-40gb-x8"])
    scheduler.kube.wait(lambda: scheduler.outcome(waiting))
    assert scheduler.outcome(waiting) == ["gpu-0", "gpu-1"]
    assert scheduler.run(pod("a100-efa-1", **fields))[0].endswith("-1b-0")


def test_the_node_template_takes_every_device_through_the_drivers_own_classes(scheduler, slices):
    for name, driver in (("gpu.nvidia.com",) * 2, ("efa.networking.k8s.aws", "dra.net")):
        selectors = [{"cel": {"expression": f"device.driver == '{driver}'"}}]
        installed = {
            "kind": "DeviceClass",
            "metadata": {"name": name},
            "spec": {"selectors": selectors},
        }
        scheduler.publish([{"apiVersion": "resource.k8s.io/v1", **installed}])
    gpus = device("gpu.nvidia.com", count=8, capacity={"memory": "40Gi"})
    efa = device("dra.net", "efa", count=4, deviceClassName="efa.networking.k8s.aws")
    publish(scheduler, *existing(xr("InferenceClass", "p4d", devices=[gpus, efa])))
    there = scheduler.add_node("p4d", slices["nvidia-a100-40gb-x8"], slices["dranet-efa"])
    given = scheduler.run(pod("p4d-node", **there))
    assert (len(given), sum(name.endswith("-1b-0") for name in given)) == (12, 4)


def test_cores_are_shared_out_until_they_run_out(scheduler, slices):
    cores = device("dra.cpu", "cpu", capacity={"cpu": "31"})
    publish(scheduler, *existing(xr("InferenceClass", "big", devices=[cores])))
    there = scheduler.add_node("big", slices["cpu-grouped"])
    given = [scheduler.run(pod(f"big-cpu-{amount}", **there)) for amount in (16, 8, 8, 4)]
    assert [bool(devices) for devices in given] == [True, True, False, True]


@pytest.fixture(scope="module")
def deckhouse(scheduler):
    anything = {
        "name": "any-share",
        "devices": [{"name": "gpu", "share": {"percent": 25, "memory": "1Gi"}}],
    }
    return publish(scheduler, *example("deckhouse"), edits={"spec.claims": [anything]})


@pytest.mark.usefixtures("deckhouse")
@pytest.mark.parametrize(
    ("template", "devices"),
    [
        ("ml-ai-h100-1", ["gpu"]),
        ("ml-ai-h100-node", ["gpu"]),
        ("ml-ai-h100-vfio-1", ["gpu"]),
        ("ml-ai-h100-mps-percent-25", ["gpu-mps"] * 4),
        ("ml-ai-h100-ts-percent-50", ["gpu-ts"] * 2),
        ("any-share", ["gpu-mps"] * 4),
        ("ml-ai-h100-1g12gb-1", [f"part-{n}" for n in range(7)]),
        ("ml-ai-h100-1g12gb-mps-percent-50", sorted([f"part-{n}-mps" for n in range(7)] * 2)),
    ],
)
def test_each_deckhouse_recipe_fills_a_card_with_its_own_kind_of_device(
    scheduler, template, devices
):
    # With the shared variants first, a selector that is too loose takes one of them.
    there = scheduler.add_node("h100", deckhouse_card(shared_first=True), labels=VFIO_READY)
    given = [scheduler.run(pod(template, **there)) for _ in devices]
    assert sorted(name for (name,) in given) == devices
    assert scheduler.run(pod(template, **there)) is None


def test_metax_shares(scheduler):
    card = device(
        "gpu.deckhouse.io",
        deviceClassName="c500",
        attributes={"vendor": "metax"},
        capacity={"memory": "64Gi"},
        sharing=["SGPU"],
    )
    publish(scheduler, *existing(xr("InferenceClass", "c500", devices=[card])))
    there = scheduler.add_node("c500", deckhouse_card("C500", "metax", "64Gi"))
    given = [scheduler.run(pod("c500-sgpu-percent-50", **there)) for _ in range(3)]
    assert given == [["gpu-sgpu"], ["gpu-sgpu"], None]


def test_seven_of_nvidias_partitions_bind_and_then_nothing_does(scheduler):
    publish(scheduler, *example("partitions", "cut"))
    there = scheduler.add_node("h100", nvidia_cards(profiles=("1g.10gb", "3g.40gb")))
    given = [scheduler.run(pod("cut-1g10gb-1", **there)) for _ in range(7)]
    assert given == [[f"gpu-0-mig-1g10gb-{n}"] for n in range(7)]
    for template in ("cut-1g10gb-1", "cut-3g40gb-1", "cut-1"):
        assert scheduler.run(pod(template, **there)) is None


def test_pods_on_nvidias_shared_mps_claim_land_on_one_gpu(scheduler):
    publish(scheduler, *example("shares"))
    there = scheduler.add_node("l4", nvidia_cards(2, "Ada Lovelace", "23034Mi"))
    claim = {"name": "gpu", "resourceClaimName": "l4-mps-25"}
    assert [scheduler.run(pod(claim, **there)) for _ in range(2)] == [["gpu-0"]] * 2
    assert scheduler.run(pod("l4-1", **there)) == ["gpu-1"]


def test_nvidias_passthrough(scheduler):
    publish(scheduler, *example("passthrough", "raw"))
    assert (
        scheduler.run(pod("raw-vfio-1", **scheduler.add_node("h100", nvidia_cards(vfio="0x20b0"))))
        is None
    )
    there = scheduler.add_node("h100", nvidia_cards(vfio="0x2330"))
    assert scheduler.run(pod("raw-vfio-1", **there)) == ["gpu-0-vfio"]


def test_a_deviceclass_serves_both_generations_of_an_edited_class(scheduler):
    gke = BY_SOURCE["GKE"]
    plane = Plane(*fleet(gke, pool(gke, replacement={"policy": "CreateFirst"})))
    plane.set("spec.devices[gpu].attributes", None, "InferenceClass/small")
    plane.settle()
    plane.given["InferenceClass/small"] = class_of("GKE", gke.machines[1], "small")
    plane.set("spec.devices[gpu].attributes", None, "InferenceClass/small")
    scheduler.publish(plane.reconcile().manifests)
    bound = [
        scheduler.run(pod("small-1", **scheduler.add_node("gpu", nvidia_cards(memory=memory))))
        for memory in ("23034Mi", "40Gi", "80Gi")
    ]
    assert bound == [["gpu-0"], ["gpu-0"], None]
