"""`class new`, `class discover`, and `check` against real nodes."""

import json
import os
import subprocess

import pytest

from function.clouds import CLOUDS
from function.hardware.catalogue import catalogue
from function.hardware.checks import accelerator_type
from tests.real.cards import deckhouse_card, nvidia_cards
from tests.rig.cli import errors_in, report
from tests.rig.files import save
from tests.rig.programs import GPUPOOLS, reference
from tests.sim.build import class_of, device, fleet, xr
from tests.sim.clouds import BY_SOURCE
from tests.sim.paths import get, put
from tests.sim.plane import Plane


@pytest.mark.parametrize("cloud", CLOUDS)
def test_every_row_of_the_catalogue_gives_a_class_that_passes(cloud, tmp_path):
    rows = [row for (of, _), rows in catalogue().machines.items() if of == cloud for row in rows]
    classes = []
    for number, row in enumerate(rows):
        choice = [
            "--accelerator",
            accelerator_type(row),
            "--count",
            row.count,
            "--name",
            f"c{number}",
        ]
        classes += report("class", "new", cloud, row.machine.replace("*", "standard-8"), *choice)[
            "items"
        ]
    assert [get(body, "spec.devices[gpu].count") for body in classes] == [row.count for row in rows]
    problems = report("check", save(tmp_path / "classes.yaml", *classes))["problems"]
    assert {problem["reason"] for problem in problems} <= {"HardwareUnverified"}


def test_a_machine_with_no_gpu_gives_a_class_of_cores():
    spec = class_of("EKS", "m7g.2xlarge", "cpu")["spec"]
    assert (
        get(spec, "provisioning.architecture"),
        get(spec, "devices[cpu].capacity.cpu.value"),
    ) == ("arm64", "6")


def test_every_real_slice_gives_a_class_that_passes_and_that_agrees_with_it(tmp_path):
    files = sorted(reference("slices").glob("*.yaml"))
    assert len(files) == 12
    for source in (*files, reference("slices")):
        classes = save(tmp_path / "found.yaml", *report("class", "discover", source)["items"])
        assert errors_in(classes, source) == []


def on_a_node(body):
    return put(put(body, "spec.pool", {"name": "node"}), "metadata.name", "node")


def test_discovery_finds_partitions_and_shares(tmp_path):
    (found,) = report("class", "discover", save(tmp_path / "s.yaml", on_a_node(deckhouse_card())))[
        "items"
    ]
    entry = get(found, "spec.devices[gpu]")
    assert (entry["count"], entry["partitions"], entry["sharing"]) == (
        1,
        ["1g.12gb"],
        ["MPS", "TimeSlicing"],
    )


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"count": 4}, "node has 2 such devices, not 4"),
        ({"count": 2, "capacity": {"memory": "80Gi"}}, "81559Mi, 361Mi short of 80Gi"),
        (
            {"count": 2, "attributes": {"architecture": "Ampere"}},
            'publishes "Hopper", not "Ampere"',
        ),
    ],
)
def test_check_says_where_a_class_and_the_hardware_differ(tmp_path, fields, words):
    described = xr("InferenceClass", "h100", devices=[device("gpu.nvidia.com", **fields)])
    (problem,) = errors_in(save(tmp_path / "in.yaml", described, on_a_node(nvidia_cards(2))))
    assert (problem["reason"], words in problem["message"]) == ("HardwareMismatch", True)


def gpupools_with(folder, *arguments):
    environment = os.environ | {"GPUPOOLS_CATALOGUE": str(folder)}
    return subprocess.run([GPUPOOLS, *arguments], env=environment, capture_output=True, text=True)


def test_the_catalogue_can_be_extended_and_a_bad_row_is_named(tmp_path):
    table = tmp_path / "machines.csv"
    table.write_text("cloud,machine,vendor,model,count,gpus\nEKS,p9.large,nvidia,H200,2,H200\n")
    assert "143771Mi" in gpupools_with(tmp_path, "class", "new", "EKS", "p9.large").stdout
    table.write_text("cloud,machine,count\nEKS,p9.large,two\n")
    assert "machines.csv:2: column count" in gpupools_with(tmp_path, "check", tmp_path).stderr


def test_a_catalogue_that_changes_its_mind_never_harms_a_running_pool(tmp_path):
    plane = Plane(*fleet(BY_SOURCE["EKS"]))
    plane.set("spec.provisioning.architecture", None, "InferenceClass/small")
    plane.settle()
    plane.set("spec.nodePools[gpu].nodeCount", 2)
    (tmp_path / "machines.csv").write_text(
        "cloud,machine,architecture,vendor,model,count,gpus\nEKS,g6.xlarge,arm64,amd,MI300X,4,MI300X\n"
    )
    manifests = save(tmp_path / "new.yaml", *plane.given.values())
    observed = save(tmp_path / "live.yaml", *plane.composed.values())
    plan = json.loads(
        gpupools_with(tmp_path, "plan", manifests, "--observed", observed, "-o", "json").stdout
    )
    assert "HardwareMismatch" in {problem["reason"] for problem in plan["problems"]}
    assert [(step["action"], step["key"]) for step in plan["changes"]] == [("change", "pool/gpu/1")]
    assert "amiType" not in plan["changes"][0]["detail"]
