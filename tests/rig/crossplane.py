"""Real Crossplane and provider-kubernetes on a `cluster`.

Both open ports on every interface, so start the cluster and them inside `loopback_only()`.
"""

import base64
import socket
import subprocess
from contextlib import contextmanager

from tests.rig.files import documents
from tests.rig.kube import HOST, free_ports
from tests.rig.programs import GO_TOOLS, GPUPOOLS, program, system_program

# Crossplane deletes in the foreground, which never ends without the garbage collector.
CONTROLLERS = ("garbage-collector", "namespace")
NAMESPACE = "crossplane-system"
PKG = "pkg.crossplane.io/v1"
FUNCTION = "gpupools-function-gpupools"


def certificates(folder):
    """One self-signed pair, used as CA, server and client."""
    if not folder.exists():
        folder.mkdir()
        request = f"""req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
            -subj /CN=rig -addext subjectAltName=IP:{HOST} -keyout tls.key -out tls.crt"""
        command = [system_program("openssl"), *request.split()]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        (folder / "ca.crt").write_bytes((folder / "tls.crt").read_bytes())
    return folder


def await_port(kube, port):
    kube.wait(lambda: socket.create_connection((HOST, port)).close() is None)


@contextmanager
def crossplane(kube):
    """The core, with its package manager and its Usage webhook."""
    core = program("crossplane-core")
    kube.define(*documents(GO_TOOLS / "crds/crossplane"))
    kube.add_namespace(NAMESPACE)
    account = {"name": "crossplane", "namespace": NAMESPACE}  # Read for its pull secrets.
    kube.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account})
    tls, cache = certificates(kube.folder / "tls"), kube.folder / "xpkg"
    cache.mkdir(exist_ok=True)
    webhook, metrics, health = free_ports(3)
    (config,) = documents(GO_TOOLS / "usage-webhook.yaml")
    config["webhooks"][0]["clientConfig"] = {
        "url": f"https://{HOST}:{webhook}/validate-no-usages",
        "caBundle": base64.b64encode((tls / "ca.crt").read_bytes()).decode(),
    }
    kube.apply(config)
    with kube.running(
        "crossplane",
        [core, "--debug", "core", "start"],
        PACKAGE_RUNTIME="External",  # Else it would make a Deployment and reset the endpoint.
        TLS_CLIENT_CERTS_DIR=tls,
        TLS_SERVER_CERTS_DIR=tls,
        XPKG_CACHE_DIR=cache,
        WEBHOOK_PORT=webhook,
        METRICS_PORT=metrics,
        HEALTH_PROBE_PORT=health,
    ):
        await_port(kube, webhook)
        yield


def register(kube):
    """Declare our Function without a package or a registry. Returns its revision's name."""
    image = f"registry.invalid/test/{FUNCTION}:v0.0.0"
    # Pausing keeps the package manager from pulling the image.
    metadata = {"name": FUNCTION, "annotations": {"crossplane.io/paused": "true"}}
    package = {"apiVersion": PKG, "kind": "Function", "metadata": metadata}
    kube.apply(package | {"spec": {"package": image}})
    kube.apply(
        {
            "apiVersion": PKG,
            "kind": "FunctionRevision",
            "metadata": metadata | {"labels": {"pkg.crossplane.io/package": FUNCTION}},
            "spec": {"desiredState": "Active", "image": image, "revision": 1},
        }
    )
    kube.set_status((PKG, "FunctionRevision", FUNCTION), {"capabilities": ["composition"]})
    return FUNCTION


def point_at(kube, revision, port):
    """Stand in for the package runtime: tell Crossplane where the revision is served."""
    await_port(kube, port)
    # An installed revision is not healthy until it names such a Secret.
    secret = {"kind": "Secret", "metadata": {"name": "tls", "namespace": NAMESPACE}}
    certificate = (certificates(kube.folder / "tls") / "tls.crt").read_text()
    kube.apply({"apiVersion": "v1", **secret, "stringData": {"tls.crt": certificate}})
    status = {"endpoint": f"{HOST}:{port}", "tlsServerSecretName": "tls"}
    kube.set_status((PKG, "FunctionRevision", revision), status)


@contextmanager
def function(kube, revision):
    """This checkout's server, over mTLS."""
    (port,), tls = free_ports(1), certificates(kube.folder / "tls")
    serve = [GPUPOOLS, "serve", "--address", f"{HOST}:{port}", "--metrics-port", 0]
    with kube.running("function", serve, TLS_SERVER_CERTS_DIR=tls):
        point_at(kube, revision, port)
        yield


@contextmanager
def provider_kubernetes(kube):
    argv = [program("provider-kubernetes"), "--debug"]
    kube.define(*documents(GO_TOOLS / "crds/provider-kubernetes"))
    tls = certificates(kube.folder / "tls")
    with kube.running("provider-kubernetes", argv, TLS_SERVER_CERTS_DIR=tls):
        yield
