"""Real programs, each started once for a module."""

import json
import subprocess

import pytest

from tests.real.nodes import Scheduler
from tests.rig.files import documents
from tests.rig.kube import cluster
from tests.rig.programs import program, reference


@pytest.fixture(scope="module")
def scheduler():
    controllers = ("resourceclaim", "job", "deployment", "replicaset")
    with cluster(scheduler=True, controllers=controllers) as kube:
        yield Scheduler(kube)


@pytest.fixture(scope="session")
def slices():
    """Real ResourceSlices, by the name of their file."""
    return {path.stem: documents(path)[0] for path in sorted(reference("slices").glob("*.yaml"))}


@pytest.fixture(scope="session")
def kubernetes_verdicts():
    """Kubernetes' own selector compiler, over (expression, driver, device) questions."""
    oracle = program("dra-cel")

    def ask(questions):
        lines = (
            json.dumps({"cel": cel, "device": {"driver": driver, **device}})
            for cel, driver, device in questions
        )
        done = subprocess.run(
            oracle, input="\n".join(lines), capture_output=True, text=True, check=True
        )
        return [json.loads(line)["verdict"] for line in done.stdout.splitlines()]

    return ask
