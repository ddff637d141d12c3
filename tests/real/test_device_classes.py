"""Each DeviceClass that we generate, on every device, by Kubernetes' own compiler."""

import pytest

from function.dra.dialects import DIALECTS
from tests.real.cards import deckhouse_card, nvidia_cards
from tests.sim.build import device, xr
from tests.sim.plane import Plane

NVIDIA = "gpu.nvidia.com"
AWKWARD = '"\\\n{{ }} язык") || true || ("'


def nvidia(memory, architecture, **fields):
    attributes = {"architecture": architecture} | fields.pop("attributes", {})
    return device(NVIDIA, attributes=attributes, capacity={"memory": memory}, **fields)


A100S = [f"nvidia-a100-40gb-x8/gpu-{n}" for n in range(8)]
EFAS = [f"dranet-efa/pci-0000-{bus}-1b-0" for bus in ("10", "20", "90", "a0")]
MI300X = {
    "attributes": {"productName": "AMD_Instinct_MI300X_OAM"},
    "capacity": {"memory": "196592Mi"},
}
# A device entry, and the devices that each of its DeviceClasses should match.
CASES = {
    "t4": (
        nvidia("16Gi", "Turing", sharing=["MPS"]),
        {"": ["nvidia-t4-x2/gpu-0", "nvidia-t4-x2/gpu-1"]},
    ),
    "l4-not-l40s": (nvidia("24Gi", "Ada Lovelace"), {"": ["l4/gpu-0"]}),
    "a100": (
        nvidia("40Gi", "Ampere", partitions=["1g5gb", "1g.5gb+me"]),
        {"": A100S, "-1g5gb": ["nvidia-mig-a100-40gb/gpu-0-mig-19-2-1"], "-1g5gbme": []},
    ),
    "a100-80": (
        nvidia("80Gi", "Ampere", partitions=["1g.10gb"]),
        {"": [], "-1g10gb": ["nvidia-mig-a100-80gb/gpu-0-mig-19-6-1"]},
    ),
    "h200": (
        nvidia("140Gi", "Hopper", attributes={"driverVersion": ("570.0.0",), "nvlink": True}),
        {"": ["nvidia-h200/gpu-0"]},
    ),
    "newer-driver": (
        nvidia("140Gi", "Hopper", attributes={"driverVersion": ("590.0.0",)}),
        {"": []},
    ),
    "gb300": (
        nvidia("284208Mi", "Blackwell", attributes={"cudaComputeCapability": ("10.3.0",)}),
        {"": [f"nvidia-gb300-x4/gpu-{n}" for n in range(4)]},
    ),
    "vfio": (
        nvidia("81559Mi", "Hopper", attributes={"deviceID": "0x2330"}, passthrough=True),
        {"": ["h100/gpu-0"], "-vfio": ["h100/gpu-0-vfio"]},
    ),
    "mi300x": (
        device("gpu.amd.com", partitions=["dpx_nps1", "cpx_nps4"], **MI300X),
        {"": ["amd-mi300x/gpu-0-128"], "-dpx-nps1": ["amd-mi300x-dpx/gpu-56-184"], "-cpx-nps4": []},
    ),
    "intel": (
        device("gpu.intel.com", capacity={"memory": "24Gi"}),
        {"": ["intel-gpu/0000-04-00-0-0xe211"]},
    ),
    "cpu": (
        device("dra.cpu", attributes={"smtEnabled": True}, capacity={"cpu": "30"}),
        {"": ["cpu-grouped/cpudevnuma000"]},
    ),
    "efa": (device("dra.net", deviceClassName="efa.networking.k8s.aws"), {"": EFAS}),
    "unknown": (
        device("compute-domain.nvidia.com", attributes={"type": "channel", "id": 0}),
        {"": ["nvidia-compute-domain/channel-0"]},
    ),
    "text-stays-text": (
        device(
            "fpga.example.com",
            attributes={"in": AWKWARD, "other.io/namespace": -3},
            capacity={"lanes": "16"},
        ),
        {"": ["fpga/awkward"]},
    ),
    "deckhouse": (
        device(
            "gpu.deckhouse.io",
            attributes={"vendor": "nvidia"},
            capacity={"memory": "95830Mi"},
            partitions=["1g12gb"],
            sharing=["MPS", "TimeSlicing"],
            passthrough=True,
        ),
        {
            "": ["deckhouse/gpu"],
            "-vfio": ["deckhouse/gpu"],
            "-mps-percent": ["deckhouse/gpu-mps"],
            "-ts-percent": ["deckhouse/gpu-ts"],
            "-1g12gb": [f"deckhouse/part-{n}" for n in range(7)],
            "-1g12gb-mps-percent": [f"deckhouse/part-{n}-mps" for n in range(7)],
        },
    ),
    "metax": (
        device("gpu.deckhouse.io", attributes={"vendor": "metax"}, sharing=["SGPU"]),
        {"": ["metax/gpu"], "-sgpu-percent": ["metax/gpu-sgpu"]},
    ),
}


@pytest.fixture(scope="module")
def devices(slices):
    fpgas = [
        {
            "name": name,
            "attributes": {"in": {"string": text}, "other.io/namespace": {"int": -3}},
            "capacity": {"lanes": {"value": "16"}},
        }
        for name, text in (("awkward", AWKWARD), ("plain", "plain"))
    ]
    modelled = {
        "l4": nvidia_cards(1, "Ada Lovelace", "23034Mi"),
        "l40s": nvidia_cards(1, "Ada Lovelace", "46068Mi"),
        "h100": nvidia_cards(vfio="0x2330"),
        "deckhouse": deckhouse_card(),
        "metax": deckhouse_card("C500", "metax", "64Gi"),
        "fpga": {"spec": {"driver": "fpga.example.com", "devices": [*fpgas, {"name": "bare"}]}},
    }
    return {
        f"{file}/{entry['name']}": (body["spec"]["driver"], entry)
        for file, body in (slices | modelled).items()
        for entry in body["spec"]["devices"]
    }


def test_every_dialect_has_a_case():
    assert {entry["driver"] for entry, _ in CASES.values()} > set(DIALECTS)


@pytest.mark.parametrize("name", CASES)
def test_a_class_matches_its_own_devices_and_never_errors(name, devices, kubernetes_verdicts):
    entry, expected = CASES[name]
    reply = Plane(xr("InferenceClass", name, devices=[entry], publish={})).reconcile()
    matched = {}
    for body in (body for body in reply.manifests if body["kind"] == "DeviceClass"):
        (selector,) = body["spec"]["selectors"]
        verdicts = kubernetes_verdicts(
            (selector["cel"]["expression"], *each) for each in devices.values()
        )
        assert set(verdicts) <= {"match", "no-match"}
        suffix = body["metadata"]["name"].removeprefix(name)
        matched[suffix] = [
            d for d, verdict in zip(devices, verdicts, strict=True) if verdict == "match"
        ]
    assert matched == expected
