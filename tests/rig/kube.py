"""A throwaway Kubernetes control plane on loopback: no Docker, no kubelet, no GPU."""

import base64
import http.client
import json
import os
import secrets
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path

import yaml

from tests.rig.programs import program

HOST = "127.0.0.1"
GATES = ("DRAConsumableCapacity", "DRAPartitionableDevices", "MutatingAdmissionPolicy")


class ApiError(Exception):
    """A refusal, in the API server's own words."""

    def __init__(self, code, message):
        super().__init__(message)
        self.code = code


def free_ports(count):
    with ExitStack() as held:  # All at once, so that they differ.
        sockets = [held.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [s.getsockname()[1] for s in sockets]


def is_true(obj, condition):
    conditions = obj.get("status", {}).get("conditions") or []
    return any(c["type"] == condition and c["status"] == "True" for c in conditions)


def where(obj):
    """The arguments that name this object to `get`, `delete` and the rest."""
    metadata = obj["metadata"]
    return obj["apiVersion"], obj["kind"], metadata["name"], metadata.get("namespace", "")


class Kube:
    """A running cluster, as its administrator sees it."""

    def __init__(self, folder, port):
        self.folder, self.port, self.token = folder, port, secrets.token_hex(16)
        self.kubeconfig = folder / "kubeconfig"
        self.children, self._resources = {}, {}

    @cached_property
    def _tls(self):
        return ssl.create_default_context(cafile=self.folder / "apiserver.crt")

    def request(self, method, path, body=None, media="json"):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{media}"}
        connection = http.client.HTTPSConnection(HOST, self.port, context=self._tls, timeout=60)
        with closing(connection):
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            text = reply.read().decode()
        data = json.loads(text) if text.startswith("{") else {"message": text}
        if reply.status >= 400:
            raise ApiError(reply.status, data["message"])
        return data

    def path(self, api_version, kind, name="", namespace=""):
        root = "/api/v1" if api_version == "v1" else f"/apis/{api_version}"
        if (root, kind) not in self._resources:
            found = self.request("GET", root)["resources"]
            self._resources |= {(root, r["kind"]): r for r in found if "/" not in r["name"]}
        if not (resource := self._resources.get((root, kind))):
            raise ApiError(404, f"{api_version} serves no kind {kind}")
        scope = f"/namespaces/{namespace or 'default'}" if resource["namespaced"] else ""
        return f"{root}{scope}/{resource['name']}/{name}".rstrip("/")

    def get(self, *what):
        return self.request("GET", self.path(*what))

    def items(self, api_version, kind, namespace=""):
        listed = self.get(api_version, kind, "", namespace)["items"]
        return [{"apiVersion": api_version, "kind": kind} | item for item in listed]

    def exists(self, *what):
        try:
            return bool(self.get(*what))
        except ApiError as error:
            if error.code != 404:
                raise
            return False

    def apply(self, obj):
        query = "?fieldManager=rig&force=true&fieldValidation=Strict"
        return self.request("PATCH", self.path(*where(obj)) + query, obj, "apply-patch+yaml")

    def create(self, obj, query=""):
        api_version, kind, _, namespace = where(obj)
        path = self.path(api_version, kind, "", namespace)
        return self.request("POST", f"{path}?fieldValidation=Strict{query}", obj)

    def dry_run(self, obj):
        """A strict trial of a create. Returns the object with its defaults and mutations."""
        return self.create(obj, "&dryRun=All")

    def patch(self, what, changes, subresource=""):
        return self.request("PATCH", self.path(*what) + subresource, changes, "merge-patch+json")

    def set_status(self, what, status):
        return self.patch(what, {"status": status}, "/status")

    def delete(self, *what, **options):
        return self.request("DELETE", self.path(*what), options)

    def add_namespace(self, name):
        self.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})

    def define(self, *definitions):
        """Apply CRDs or XRDs, and wait until their kinds are served."""
        for definition in definitions:
            definition["spec"].pop("conversion", None)  # No conversion webhook runs here.
            self.apply(definition)
        for definition in definitions:
            self.wait(lambda d=definition: is_true(self.get(*where(d)), "Established"))

    def wait(self, probe, timeout=60):
        """Poll until `probe` gives something true. Fails at once if a server has died."""
        deadline, last = time.monotonic() + timeout, None
        while time.monotonic() < deadline:
            for name, child in self.children.items():
                if child.poll() is not None:
                    raise RuntimeError(f"{name} exited:\n{self.log(name)[-2000:]}")
            try:
                if result := probe():
                    return result
            except (ApiError, OSError) as error:
                last = error
            time.sleep(0.05)
        raise TimeoutError(f"not true after {timeout} s; last error: {last}")

    def log(self, name):
        return (self.folder / f"{name}.log").read_text(errors="replace")

    @contextmanager
    def running(self, name, argv, **env):
        """A child that `wait` watches. It inherits no proxy or other setting."""
        env |= {"KUBECONFIG": self.kubeconfig, "PATH": os.environ["PATH"]}
        settings = {key: str(value) for key, value in env.items()}
        with (self.folder / f"{name}.log").open("ab") as log:
            command = [*map(str, argv)]
            child = subprocess.Popen(command, cwd=self.folder, env=settings, stdout=log, stderr=log)
        self.children[name] = child
        try:
            yield child
        finally:
            del self.children[name]
            child.kill()
            child.wait()

    def kubeconfig_text(self, inline=False):
        """With `inline`, as a Secret would hold it."""
        authority = self.folder / "apiserver.crt"
        server = {"server": f"https://{HOST}:{self.port}"}
        if inline:
            server["certificate-authority-data"] = base64.b64encode(authority.read_bytes()).decode()
        else:
            server["certificate-authority"] = str(authority)
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "rig",
            "clusters": [{"name": "rig", "cluster": server}],
            "users": [{"name": "rig", "user": {"token": self.token}}],
            "contexts": [{"name": "rig", "context": {"cluster": "rig", "user": "rig"}}],
        }
        return yaml.safe_dump(config)


@contextmanager
def cluster(*, scheduler=False, controllers=(), gates=GATES):
    """Start etcd and an API server. `controllers` are such as "resourceclaim" and "job"."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="kube-")))
        client, peer, port = free_ports(3)
        kube = Kube(folder, port)
        (folder / "tokens.csv").write_text(f"{kube.token},admin,admin,system:masters\n")
        kube.kubeconfig.write_text(kube.kubeconfig_text())

        def start(name, flags):
            stack.enter_context(kube.running(name, [program(name), *flags.split()]))

        store, peers = f"http://{HOST}:{client}", f"http://{HOST}:{peer}"
        common = f"--bind-address={HOST} --feature-gates={','.join(f'{g}=true' for g in gates)}"
        etcd = f"""--data-dir=etcd --initial-cluster=default={peers} --unsafe-no-fsync
            --listen-client-urls={store} --advertise-client-urls={store}
            --listen-peer-urls={peers} --initial-advertise-peer-urls={peers}"""
        # The key that the server makes for its own certificate also signs service account tokens.
        apiserver = f"""{common} --advertise-address={HOST} --secure-port={port}
            --etcd-servers={store} --cert-dir=. --token-auth-file=tokens.csv
            --authorization-mode=RBAC --service-account-issuer=https://{HOST}:{port}
            --service-account-key-file=apiserver.key
            --service-account-signing-key-file=apiserver.key
            --service-cluster-ip-range=10.0.0.0/24 --endpoint-reconciler-type=none
            --disable-admission-plugins=ServiceAccount,TaintNodesByCondition
            --runtime-config=admissionregistration.k8s.io/v1beta1=true"""
        start("etcd", etcd)
        start("kube-apiserver", apiserver)
        kube.wait(lambda: kube.request("GET", "/readyz"), 120)
        kube.wait(lambda: kube.get("v1", "Namespace", "default"))
        common += " --kubeconfig=kubeconfig --secure-port=0 --leader-elect=false"
        common += " --kube-api-qps=1000 --kube-api-burst=1000"
        if scheduler:
            start("kube-scheduler", common)
        if controllers:
            names = ",".join(f"{name}-controller" for name in controllers)
            start("kube-controller-manager", f"{common} --controllers={names}")
        yield kube
