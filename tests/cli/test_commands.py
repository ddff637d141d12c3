import os
import pty
import subprocess

import pytest

from tests.rig.cli import errors_in, report, run
from tests.rig.files import EXAMPLES, documents, parsed, save
from tests.rig.programs import GPUPOOLS, ROOT, reference
from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import put
from tests.sim.plane import Plane

GKE, EXAMPLE = PROVIDERS[0], ROOT / "examples/gke"


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples_have_no_errors_and_their_render_plans_no_changes(example, tmp_path):
    rendered = run("render", example)
    assert rendered.exit_code == 0
    (observed := tmp_path / "observed.yaml").write_text(rendered.stdout)
    assert run("plan", example, "--observed", observed).stdout == "No changes.\n"


def test_unwrap_prints_what_objects_hold():
    kinds = [body["kind"] for body in parsed(run("render", EXAMPLE, "--unwrap").stdout)]
    assert kinds[:5] == [
        "InferenceClass",
        "InferenceCluster",
        "NodePool",
        "DeviceClass",
        "ResourceClaimTemplate",
    ]


def test_modelplanes_manifests_render_unchanged():
    failures = {
        folder.name: result.stderr
        for folder in reference("manifests").glob("*/")
        if (result := run("render", folder)).exit_code
    }
    assert list(failures) == ["gke-reference-mismatched"]
    assert (
        "the pool h100-pool is on GKE, and the class h100-8x-byo"
        in failures["gke-reference-mismatched"]
    )


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", EXAMPLE], 0),
        (["check", EXAMPLE / "cluster.yaml"], 1),
        (["check", "-"], 1),
        (["check", "no-such-file"], 2),
        (["check"], 2),
        (["plan", EXAMPLE], 2),
        (["serve"], 2),
        (["frobnicate"], 2),
        (["class", "new", "GKE", "g2-standrad-8"], 1),
        (["class", "new", "Moon", "m"], 2),
    ],
    ids=str,
)
def test_exit_status(arguments, status):
    assert run(*arguments).exit_code == status


def test_two_published_classes_cannot_make_one_name(tmp_path):
    (first,), (second,) = (documents(ROOT / "examples/publish") for _ in range(2))
    put(first, "spec.devices[gpu].name", "x")
    put(second, "metadata.name", "a100-x")
    assert {p["reason"] for p in errors_in(save(tmp_path / "both.yaml", first, second))} == {
        "NameCollision"
    }


def test_plan_reads_what_kubectl_prints(tmp_path):
    names = ("resized", "held", "replaced", "removed", "asking", "same")
    claim = {"name": "model", "pool": "same", "devices": [{"name": "gpu"}]}
    plane = Plane(*fleet(GKE, *(pool(GKE, name) for name in names), claims=[claim]))
    plane.set("spec.nodePools[removed].deletionPolicy", "Delete")
    plane.settle()
    for body in plane.pools.values():
        put(body, "spec.forProvider.nodeConfig.diskType", "pd-balanced")
        put(body, "metadata.managedFields", [{"manager": "provider"}])
    observed = save(
        tmp_path / "live.yaml", {"kind": "List", "items": [plane.xr, *plane.composed.values()]}
    )
    for path, value in {
        "nodePools[resized].nodeCount": 2,
        "nodePools[held].className": "typo",
        "nodePools[replaced].capacityType": "Spot",
        "nodePools[replaced].replacement.policy": "CreateFirst",
        "nodePools[removed]": None,
        "nodePools[asking].capacityType": "Spot",
        "claims[model].devices[gpu].name": "card",
    }.items():
        plane.set(f"spec.{path}", value)
    changes = report(
        "plan", save(tmp_path / "new.yaml", *plane.given.values()), "--observed", observed
    )["changes"]
    steps = {
        c["key"]: c for c in changes if c["key"].startswith("pool/") or c["key"].endswith("/model")
    }
    assert {key: step["action"] for key, step in steps.items()} == {
        "pool/resized/1": "change",
        "pool/held/1": "hold",
        "pool/replaced/1": "replace",
        "pool/replaced/2": "create",
        "pool/removed/1": "delete",
        "pool/asking/1": "hold",
        "resourceclaimtemplate/default/model": "replace",
    }
    assert "spec.forProvider.nodeCount" in steps["pool/resized/1"]["detail"]
    assert "approve replace-" in steps["pool/asking/1"]["detail"]


def planned(tmp_path, plane, edits):
    """What `plan` says of each pool, and the errors, for edits to a cluster that has settled."""
    plane.settle()
    observed = save(tmp_path / "live.yaml", plane.xr, *plane.composed.values())
    for path, value in edits.items():
        plane.set(path, value)
    found = report(
        "plan", save(tmp_path / "new.yaml", *plane.given.values()), "--observed", observed
    )
    pools = [c for c in found["changes"] if c["key"].startswith("pool/")]
    wrong = [p["field"] for p in found["problems"] if p["severity"] == "Error"]
    return [f"{c['action']} {c['key']}: {c['detail']}" for c in pools], wrong


@pytest.mark.parametrize(("names", "action"), [("a", "delete"), ("ab", "hold")])
@pytest.mark.parametrize(
    ("field", "edits"),
    [
        ("spec.nodePools", {"spec.nodePools": []}),
        ("spec.nodepools", {"spec.nodePools": None, "spec.nodepools": [pool(GKE, "a")]}),
    ],
)
def test_plan_says_what_a_vanished_list_of_pools_really_does(tmp_path, names, action, field, edits):
    steps, wrong = planned(tmp_path, Plane(*fleet(GKE, *(pool(GKE, n) for n in names))), edits)
    assert ([step.split()[0] for step in steps], wrong) == ([action] * len(names), [field])


@pytest.mark.parametrize(
    ("edits", "step"),
    [
        ({"spec.deletionPolicy": "Protect"}, "hold pool/a/1: it runs on with no entry"),
        ({"spec.deletionPolicy": "Orphan"}, "delete pool/a/1: its resource only"),
        ({}, "delete pool/a/1: with its nodes"),
    ],
)
def test_plan_follows_the_deletion_policy(tmp_path, edits, step):
    plane = Plane(*fleet(GKE, pool(GKE, "a"), pool(GKE, "b")))
    assert planned(tmp_path, plane, edits | {"spec.nodePools[a]": None})[0][0].startswith(step)


def test_plan_counts_a_deletion_that_will_follow_by_itself(tmp_path):
    steps, _ = planned(tmp_path, Plane(*fleet(GKE)), {"spec.nodePools[gpu].name": "other"})
    assert steps[0].startswith("delete pool/gpu/1: with its nodes, once")


def test_plan_does_not_stop_at_the_read_that_an_edit_of_bounds_waits_for(tmp_path):
    eks = PROVIDERS[1]
    plane = Plane(*fleet(eks, pool(eks, maxNodeCount=8)))
    (step,), _ = planned(tmp_path, plane, {"spec.nodePools[gpu].maxNodeCount": 2})
    assert "spec.forProvider.scalingConfig" in step


def test_plan_can_be_given_the_inputs_deletion_policy(tmp_path):
    manifests, policy = save(tmp_path / "new.yaml", *fleet(GKE)), ("--deletion-policy", "Protect")
    (observed := tmp_path / "live.yaml").write_text(run("render", manifests, *policy).stdout)
    assert run("plan", manifests, "--observed", observed, *policy).stdout == "No changes.\n"
    assert "protect/inferencecluster" in run("plan", manifests, "--observed", observed).stdout


def test_plan_shows_a_rename_as_a_change(tmp_path):
    edits = {"spec.nodePools": [pool(GKE, "b", previousName="a")]}
    (step,), _ = planned(tmp_path, Plane(*fleet(GKE, pool(GKE, "a"))), edits)
    assert step.startswith("change pool/a/1")


def test_plan_deletes_nothing_over_a_file_that_it_could_not_read(tmp_path):
    (observed := tmp_path / "live.yaml").write_text(run("render", EXAMPLE).stdout)
    result = run("plan", "-", "--observed", observed, stdin="spec: [")
    assert (result.exit_code, result.stdout) == (1, "")


@pytest.mark.parametrize(
    ("example", "name", "expected"),
    [
        ("by-name", "l4", {"claims": ["l4-1", "l4-2"], "resourceName": "modelplane.ai/l4"}),
        ("gke", "l4", {"pools": ["l4"], "resourceName": None}),
        ("shares", "l4-mps", {"kind": "ResourceClaim", "amounts": [25, 50]}),
        ("deckhouse", "ml-ai-h100-vfio", {"resourceName": "gpu.deckhouse.io/ml-ai-h100-vfio"}),
        ("claims", "llama-70b", {"pools": ["h100"]}),
        ("publish", "a100", {"amounts": [1, 2, 4, 8], "pools": []}),
    ],
)
def test_offers(example, name, expected):
    (offer,) = (
        o for o in report("offers", ROOT / "examples" / example)["offers"] if o["name"] == name
    )
    assert expected.items() <= offer.items()


def test_version_help_and_completion():
    assert "0." in run("--version").stdout
    assert all(name in run("--help").stdout for name in ("render", "explain", "serve"))
    asking = {"_GPUPOOLS_COMPLETE": "bash_complete", "COMP_WORDS": "gpupools ex", "COMP_CWORD": "1"}
    assert (
        subprocess.check_output(GPUPOOLS, env=os.environ | asking, text=True) == "plain,explain\n"
    )


def test_colour_only_on_a_terminal():
    command = [GPUPOOLS, "check", EXAMPLE / "cluster.yaml"]
    assert b"\x1b[" not in subprocess.run(command, capture_output=True).stderr
    screen, terminal = pty.openpty()
    subprocess.run(command, stderr=terminal)
    assert b"\x1b[31m" in os.read(screen, 4096)
    for descriptor in (screen, terminal):
        os.close(descriptor)
