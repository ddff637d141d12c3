"""The command works when it is installed away from the checkout."""

import os
import shutil
import socket
import subprocess
import time

import pytest

from tests.packaging.control_plane import GRPC_PORT
from tests.packaging.manual import run
from tests.rig.files import parsed
from tests.rig.kube import HOST
from tests.rig.network import loopback_only
from tests.rig.programs import GPUPOOLS, program, system_program


def interpreter(version):
    """`python3.X` from PATH. A pyenv shim runs only when told which version is meant."""
    ask = [system_program(f"python{version}"), "-c", "import sys; print(sys.executable)"]
    return run(*ask, env=os.environ | {"PYENV_VERSION": version}).strip()


@pytest.fixture(scope="module")
def sources(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(system_program("uv"), "build", "--out-dir", folder, clone)  # By way of the sdist.
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{clone.as_uri()}"}


@pytest.fixture(scope="module", params=["wheel 3.11", "wheel 3.13", "git 3.11", "git 3.13"])
def installed(request, sources, tmp_path_factory):
    source, version = request.param.split()
    uv, venv = system_program("uv"), tmp_path_factory.mktemp("venv")
    run(uv, "venv", "--python", interpreter(version), venv, cwd=venv)
    run(uv, "pip", "install", "--python", venv, sources[source], cwd=venv)
    yield venv / "bin/gpupools"
    shutil.rmtree(venv)


def test_it_renders_what_the_checkout_does(installed, clone, tmp_path):
    # The first needs the hardware catalogue, and the second the selector grammar.
    for example in ("gke", "claims"):
        arguments = ["render", clone / "examples" / example]
        assert run(installed, *arguments, cwd=tmp_path) == run(GPUPOOLS, *arguments)


def test_it_serves_crossplane_render(installed, clone, tmp_path):
    files = """examples/claims/cluster.yaml compositions/inferencecluster.yaml
        examples/functions.yaml -e examples/claims/classes.yaml"""
    render = [program("crossplane"), "render", *files.split()]
    render += ["--crossplane-binary", program("crossplane-core")]
    serve = [installed, "serve", "--insecure", "--address", f"{HOST}:{GRPC_PORT}"]
    with loopback_only(), subprocess.Popen(serve, cwd=tmp_path) as server:
        try:
            await_listener(server)
            rendered = parsed(run(*render, cwd=clone))
        finally:
            server.terminate()
    held = [o["spec"]["forProvider"]["manifest"] for o in rendered if o["kind"] == "Object"]
    assert "llama-70b" in [manifest["metadata"]["name"] for manifest in held]
    assert server.returncode == 0


def await_listener(server):
    for _ in range(600):
        assert server.poll() is None
        with socket.socket() as probe:
            if probe.connect_ex((HOST, GRPC_PORT)) == 0:
                return
        time.sleep(0.1)
    pytest.fail("the server never listened")
