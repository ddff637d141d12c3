"""The manual, from pushing the packages to upgrading them, on the real package manager."""

import errno
import http.client
import re
import shutil
import socket
import ssl
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.packaging.control_plane import (
    GRPC_PORT,
    METRICS_PORT,
    REGISTRY,
    VERSION,
    Launcher,
    container,
    registry,
    revision_of,
)
from tests.packaging.manual import follow
from tests.rig.crossplane import CONTROLLERS, NAMESPACE, PKG, crossplane
from tests.rig.files import documents, save
from tests.rig.kube import HOST, cluster, is_true, where
from tests.rig.network import loopback_only
from tests.rig.programs import reference

FUNCTION = f"{REGISTRY}/function-gpupools"
NEXT = "v0.2.0"
POOLS = ("container.gcp.m.upbound.io/v1beta1", "NodePool", "modelplane-system")
XR = ("modelplane.ai/v1alpha1", "InferenceCluster", "prod")
XRD = ("apiextensions.crossplane.io/v2", "CompositeResourceDefinition")
PROVIDERS_STAY_LOCAL = {
    "apiVersion": "pkg.crossplane.io/v1beta1",
    "kind": "ImageConfig",
    "metadata": {"name": "providers"},
    "spec": {"matchImages": [{"prefix": "xpkg.upbound.io"}], "rewriteImage": {"prefix": REGISTRY}},
}


@pytest.fixture(scope="module")
def next_release(release, tmp_path_factory):
    """A later version, whose XRD differs."""
    folder = shutil.copytree(release, tmp_path_factory.mktemp("next"), dirs_exist_ok=True)
    (xrd,) = documents(path := folder / "xrds/inferencecluster.yaml")
    xrd["metadata"]["labels"] = {"release": NEXT}
    save(path, xrd)
    follow("Build the packages", folder, REGISTRY=REGISTRY, VERSION=NEXT)
    return folder


@contextmanager
def control_plane(runtime):
    with (
        loopback_only(),
        cluster(controllers=CONTROLLERS) as kube,
        registry(kube),
        crossplane(Launcher(kube, PACKAGE_RUNTIME=runtime)),
    ):
        yield kube


def test_an_example_becomes_a_pool_that_an_upgrade_keeps(release, next_release):
    crds = documents(reference("crds"))
    with control_plane("External") as kube:
        follow("Push the packages", release, REGISTRY=REGISTRY, VERSION=VERSION)
        # A newer Function in the registry must not be the one that gets installed.
        follow("Push the packages", next_release, REGISTRY=REGISTRY, VERSION=NEXT)
        follow("Install the packages", release, kube)
        assert kube.items(PKG, "Provider") == []

        kube.apply(PROVIDERS_STAY_LOCAL)
        follow("Install providers", release, kube)
        kube.define(*(c for c in crds if c["spec"]["group"].startswith(("container.", "kub"))))
        with container(kube, f"{FUNCTION}:{VERSION}") as server:
            follow("Create a pool", release, kube)
            (pool,) = kube.wait(lambda: kube.items(*POOLS))
            assert pool["spec"]["forProvider"]["nodeConfig"]["machineType"] == "g2-standard-24"
            assert_confined(server)
            assert_refuses_a_client_without_a_certificate(kube)
            assert calls_answered() > 0

        follow("Upgrade", next_release, kube, REGISTRY=REGISTRY, VERSION=NEXT)
        xrd = kube.get(*XRD, "inferenceclusters.modelplane.ai")
        assert xrd["metadata"]["labels"]["release"] == NEXT
        with container(kube, f"{FUNCTION}:{NEXT}"):
            # An edit made in place shows that the new server has reconciled the XR.
            (entry,) = kube.get(*XR)["spec"]["nodePools"]
            kube.patch(XR, {"spec": {"nodePools": [entry | {"maxNodeCount": 5}]}})
            kube.wait(lambda: most_nodes(kube.get(*where(pool))) == 5, 180)
            assert [p["metadata"]["uid"] for p in kube.items(*POOLS)] == [pool["metadata"]["uid"]]
            assert is_true(kube.get(PKG, "Configuration", "gpupools"), "Healthy")


def test_the_dependency_gets_our_runtime_config(release):
    with control_plane("Deployment") as kube:
        (default, _) = documents(release / "package/install/runtime.yaml")
        kube.apply(default | {"metadata": {"name": "default"}, "spec": {}})  # As the chart does.
        follow("Push the packages", release, REGISTRY=REGISTRY, VERSION=VERSION)
        follow("Install the packages", release, kube)
        name = revision_of(kube, f"{FUNCTION}:{VERSION}")
        deployment = kube.wait(lambda: kube.get("apps/v1", "Deployment", name, NAMESPACE))

        template = deployment["spec"]["template"]
        (runtime,) = template["spec"]["containers"]
        ports = {port["name"]: port["containerPort"] for port in runtime["ports"]}
        assert deployment["spec"]["replicas"] == 2
        assert runtime["image"] == f"{FUNCTION}:{VERSION}"
        assert runtime["securityContext"]["readOnlyRootFilesystem"]
        assert ports[runtime["readinessProbe"]["tcpSocket"]["port"]] == GRPC_PORT
        assert ports["metrics"] == METRICS_PORT

        strict = {"pod-security.kubernetes.io/enforce": "restricted"}
        kube.patch(("v1", "Namespace", NAMESPACE), {"metadata": {"labels": strict}})
        pod = {"metadata": {"name": name, "namespace": NAMESPACE}, "spec": template["spec"]}
        kube.dry_run({"apiVersion": "v1", "kind": "Pod", **pod})


def most_nodes(pool):
    return pool["spec"]["forProvider"]["autoscaling"]["totalMaxNodeCount"]


def assert_confined(server):
    process = Path(f"/proc/{server.pid}")
    assert b"gpupools\0serve" in (process / "cmdline").read_bytes()
    assert re.search(r"^Uid:(\t2000){4}\nGid:(\t2000){4}$", (process / "status").read_text(), re.M)
    with pytest.raises(OSError, match=rf"Errno {errno.EROFS}\b"):
        (process / "root/tmp/file").touch()


def assert_refuses_a_client_without_a_certificate(kube):
    def greeting(tls):
        """A gRPC server speaks first, once it has accepted the client."""
        tls.set_alpn_protocols(["h2"])
        with (
            socket.create_connection((HOST, GRPC_PORT), timeout=60) as plain,
            tls.wrap_socket(plain, server_hostname=HOST) as secure,
        ):
            try:
                return secure.recv(1)
            except (ssl.SSLError, ConnectionError):
                return b""

    folder = kube.folder / "tls"
    client = ssl.create_default_context(cafile=folder / "ca.crt")
    assert not greeting(client)
    client.load_cert_chain(folder / "tls.crt", folder / "tls.key")
    assert greeting(client)


def calls_answered():
    with closing(http.client.HTTPConnection(HOST, METRICS_PORT, timeout=60)) as connection:
        connection.request("GET", "/metrics")
        metrics = connection.getresponse().read().decode()
    return sum(map(float, re.findall(r"^gpupools_calls_total\S* (\S+)$", metrics, re.M)))
