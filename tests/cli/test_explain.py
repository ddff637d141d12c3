"""`gpupools explain`, with the mistakes that people have reported in public."""

import pytest

from tests.real.cards import nvidia_cards, typed
from tests.real.nodes import pod, slice_of
from tests.rig.cli import report, run
from tests.rig.files import documents, save
from tests.rig.programs import ROOT, reference

A, M = "device.attributes['gpu.nvidia.com']", "device.capacity['gpu.nvidia.com'].memory"
GPU, API = "gpu.nvidia.com", {"apiVersion": "resource.k8s.io/v1"}
T4, MIG = ["nvidia-t4-x2"], ["nvidia-mig-a100-80gb"]


def ask(through=GPU, cel=None, name="gpu", **fields):
    selectors = [{"cel": {"expression": cel}}] if cel else []
    return {"name": name, "exactly": {"deviceClassName": through, "selectors": selectors, **fields}}


def claim(*requests, **fields):
    spec = {"devices": {"requests": list(requests), **fields}}
    return API | {"kind": "ResourceClaim", "metadata": {"name": "asked"}, "spec": spec}


def device_class(name, cel):
    spec = {"selectors": [{"cel": {"expression": cel}}]}
    return API | {"kind": "DeviceClass", "metadata": {"name": name}, "spec": spec}


def sliced(kind):
    return [
        {
            "opaque": {
                "driver": GPU,
                "parameters": {"kind": kind, "sharing": {"strategy": "TimeSlicing"}},
            }
        }
    ]


def matching(attribute):
    return [{"matchAttribute": attribute}]


def at_least(size):
    return f"{M}.compareTo(quantity('{size}')) >= 0"


OLD_INTEL = slice_of("gpu.intel.com", [{"name": "gpu", "attributes": typed(pciRoot="00")}])
CORES = slice_of("dra.cpu", [{"name": f"cpu-{n}"} for n in range(64)])
NICS = device_class("nic", "device.driver == 'dra.net'")
# What is asked, what there is, the reason that it cannot bind (None: it can), and what is said.
REPORTS = {
    "a key with no has()": (
        claim(ask(cel=f"{A}.sharingStrategy == 'mps'")),
        T4,
        "SelectorError",
        "sharingStrategy",
    ),
    "has() is no cure": (
        claim(ask(cel=f"has({A}.sharingStrategy) && {A}.sharingStrategy == 'mps'")),
        T4,
        "NoMatchingDevice",
        "sharingStrategy",
    ),
    "another card's profile": (
        claim(ask("mig.nvidia.com", f"{A}.profile == '1g.5gb'")),
        MIG,
        "NoMatchingDevice",
        "1g.10gb",
    ),
    "an undotted profile": (
        claim(ask("mig.nvidia.com", f"{A}.profile == '1g10gb'")),
        MIG,
        "NoMatchingDevice",
        "1g.10gb",
    ),
    "a strategy without its gate": (
        claim(ask(), config=sliced("GpuConfig")),
        T4,
        None,
        "TimeSlicingSettings",
    ),
    "a class that is not installed": (
        claim(ask()),
        ["nvidia-compute-domain"],
        "DeviceClassNotFound",
        GPU,
    ),
    "a match on a key that one driver lacks": (
        claim(
            ask("gpu.intel.com"),
            ask("nic", name="nic"),
            constraints=matching("resource.kubernetes.io/pcieRoot"),
        ),
        [OLD_INTEL, "dranet-efa", NICS],
        "ConstraintUnsatisfiable",
        "gpu.intel.com device",
    ),
    "a documented key that is not published": (
        claim(ask("gpu.amd.com"), constraints=matching("gpu.amd.com/deviceID")),
        ["amd-mi300x-dpx"],
        "ConstraintUnsatisfiable",
        "parentDeviceID",
    ),
    "the key that is": (
        claim(ask("gpu.amd.com"), constraints=matching("gpu.amd.com/parentDeviceID")),
        ["amd-mi300x-dpx"],
        None,
        "",
    ),
    "a bare capacity": (
        claim(ask("dra.cpu", capacity={"requests": {"cpu": "4"}})),
        ["cpu-grouped"],
        "NoMatchingDevice",
        "dra.cpu/cpu",
    ),
    "a qualified capacity": (
        claim(ask(capacity={"requests": {f"{GPU}/memory": "1Gi"}})),
        T4,
        "NoMatchingDevice",
        "write it as memory",
    ),
    "33 devices": (claim(ask("dra.cpu", count=33)), [CORES], "TooManyDevices", "grouped mode"),
    "a leading zero": (
        claim(ask(cel=f"{A}.driverVersion.compareTo(semver('550.127.08')) >= 0")),
        T4,
        "SelectorError",
        "true",
    ),
    "a version as text": (
        claim(ask(cel=f"{A}.cudaComputeCapability == '7.5.0'")),
        T4,
        "SelectorError",
        "semver",
    ),
    "a capacity as an attribute": (
        claim(ask(cel=f"{A}.memory >= '16Gi'")),
        T4,
        "SelectorError",
        "capacity",
    ),
    "a quantity with >=": (
        claim(ask(cel=f"{M} >= quantity('8Gi')")),
        T4,
        "SelectorRejected",
        "compareTo",
    ),
    "just under 80Gi": (
        claim(ask(cel=at_least("80Gi"))),
        [nvidia_cards()],
        "NoMatchingDevice",
        "361Mi short",
    ),
    "just under 16Gi": (claim(ask(cel=at_least("16Gi"))), T4, "NoMatchingDevice", "1Gi short"),
    "just under 192Gi": (
        claim(ask("gpu.amd.com", at_least("192Gi").replace("nvidia", "amd"))),
        ["amd-mi300x"],
        "NoMatchingDevice",
        "16Mi short",
    ),
    "time-slicing on a partition": (
        claim(ask("mig.nvidia.com"), config=sliced("MigDeviceConfig")),
        MIG,
        "Unsupported",
        "use MPS",
    ),
    "a class that does not test the driver": (
        claim(ask("loose")),
        ["nvidia-a100-40gb-x8", "dranet-efa", device_class("loose", f"{A}.type == 'gpu'")],
        "SelectorError",
        "device.driver",
    ),
    "GPUs and NICs on one PCIe root": (
        claim(
            ask(count=2),
            ask("efa.networking.k8s.aws", name="nic"),
            constraints=matching("resource.kubernetes.io/pcieRoot"),
        ),
        ["nvidia-a100-40gb-x8", "dranet-efa"],
        None,
        "",
    ),
    "more than one root has": (
        claim(ask(count=3), constraints=matching("resource.kubernetes.io/pcieRoot")),
        ["nvidia-a100-40gb-x8"],
        "ConstraintUnsatisfiable",
        "not enough",
    ),
    "the first that is available": (
        claim(
            {
                "name": "gpu",
                "firstAvailable": [
                    {"name": "mig", "deviceClassName": "mig.nvidia.com"},
                    {"name": "whole", "deviceClassName": GPU},
                ],
            }
        ),
        T4,
        None,
        "",
    ),
}


def one_node(things):
    bodies = [
        documents(reference(f"slices/{t}.yaml"))[0] if isinstance(t, str) else t for t in things
    ]
    node = {"nodeName": "node", "pool": {"name": "node"}}
    return [b | {"spec": b["spec"] | node} if b["kind"] == "ResourceSlice" else b for b in bodies]


def verdicts(workload, *paths):
    (found,) = report("explain", workload, *paths)["workloads"]
    return {place["place"]: place for place in found["places"]}


@pytest.mark.parametrize("name", REPORTS)
def test_on_a_real_node(name, tmp_path):
    asked, there, reason, words = REPORTS[name]
    paths = save(tmp_path / "asked.yaml", asked), save(tmp_path / "there.yaml", *one_node(there))
    (place,) = verdicts(*paths).values()
    assert [p["reason"] for p in place["problems"] if p["severity"] == "Error"] == (
        [reason] if reason else []
    )
    assert words in " ".join(f"{p['message']} {p['fix']}" for p in place["problems"])
    assert run("explain", *paths).exit_code == (1 if reason else 0)


def test_a_slice_with_a_version_that_is_not_semver(tmp_path):
    bad = slice_of(
        "gpu.amd.com",
        [{"name": "gpu", "attributes": {"driverVersion": {"version": "6.19.14.31400000"}}}],
    )
    result = run("check", save(tmp_path / "slice.yaml", *one_node([bad])))
    assert (result.exit_code, "driverVersion" in result.stderr) == (1, True)


def test_every_model_deployment_is_explained_and_fits_the_platform_beside_it():
    files = sorted(reference("manifests").glob("*/*model*deployment*.yaml"))
    assert len(files) > 15
    for file in files:
        own = file.parent.name not in ("deployments-only", "gke-reference-mismatched")
        beside = file.parent if own else reference("manifests/eks-kimi-k2")
        workloads = report("explain", file, beside)["workloads"]
        assert workloads, file
        assert all(any(place["fits"] for place in each["places"]) for each in workloads), file


TOLERANT = {"tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}]}


@pytest.mark.parametrize(
    ("manifest", "reason"),
    [
        (pod("llama-70b", **TOLERANT), None),
        (pod(limits={"modelplane.ai/h100": 8}), None),
        (pod("h100-8", "h100-1", **TOLERANT), "NotEnoughDevices"),
        (pod("llama-70b"), "PodCannotReachPool"),
        (
            pod("llama-70b", nodeSelector={"modelplane.ai/pool": "l4"}, **TOLERANT),
            "PodCannotReachPool",
        ),
        (pod("lama-70b", **TOLERANT), "NoMatchingDevice"),
        (pod("llama-70b", namespace="other", **TOLERANT), "NoMatchingDevice"),
    ],
)
def test_a_pod_on_a_pool(manifest, reason, tmp_path):
    job = {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": manifest["metadata"],
        "spec": {"template": manifest},
    }
    by_name = documents(ROOT / "examples/claims")
    next(body for body in by_name if body["kind"] == "InferenceCluster")["spec"]["dra"] = {
        "requestByName": True
    }
    for workload in (manifest, job):
        places = verdicts(
            save(tmp_path / "workload.yaml", workload), save(tmp_path / "platform.yaml", *by_name)
        )
        assert [p["reason"] for p in places["InferenceCluster/lab pool h100"]["problems"]] == (
            [reason] if reason else []
        )
        assert not places["InferenceCluster/lab pool l4"]["fits"]


def test_asking_by_name_where_nothing_would_rewrite_it(tmp_path):
    workload = save(tmp_path / "pod.yaml", pod(limits={"modelplane.ai/h100": 8}))
    (problem,) = verdicts(workload, ROOT / "examples/claims")["InferenceCluster/lab pool h100"][
        "problems"
    ]
    assert "requestByName" in problem["fix"]
