"""The real `crossplane render`, calling our server, agrees with `gpupools render`."""

import subprocess

import pytest

from tests.rig.cli import KEY, composed_by
from tests.rig.files import EXAMPLES, documents, parsed, save
from tests.rig.programs import ROOT, program
from tests.rig.server import serving
from tests.sim.paths import put

ADDED_BY_CROSSPLANE = ("ownerReferences", "generateName", "labels[crossplane.io/composite]")


@pytest.fixture(scope="module")
def server():
    program("crossplane")
    with serving() as server:
        yield server


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_every_xr_of_an_example(server, example, tmp_path):
    xrs = [body for body in documents(example) if body["apiVersion"].startswith("modelplane.ai")]
    for xr in xrs:
        kind = xr["kind"].lower()
        command = [
            *(program("crossplane"), "render", save(tmp_path / "xr.yaml", xr)),
            *(ROOT / f"compositions/{kind}.yaml", ROOT / "examples/functions.yaml"),
            *("-e", example, "--xrd", ROOT / f"xrds/{kind}.yaml"),
            *("-a", f"render.crossplane.io/runtime-development-target={server.address}"),
            *("--crossplane-binary", program("crossplane-core")),
        ]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        composite, *resources = parsed(done.stdout)
        theirs = {body["metadata"]["annotations"].pop(KEY): body for body in resources}
        for body in resources:
            for path in ADDED_BY_CROSSPLANE:
                put(body, f"metadata.{path}", None)
            if not body["metadata"]["annotations"]:
                del body["metadata"]["annotations"]
        assert theirs == composed_by(f"{xr['kind']}/{xr['metadata']['name']}", example)
        assert {"type": "Valid", "status": "True"}.items() <= next(
            c for c in composite["status"]["conditions"] if c["type"] == "Valid"
        ).items()
