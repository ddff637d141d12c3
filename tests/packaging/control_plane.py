"""What these tests add to the rig: a registry, other settings for the core, the pushed image."""

import json
import shutil
from contextlib import contextmanager

from tests.packaging.manual import run
from tests.rig.crossplane import PKG, await_port, certificates, point_at
from tests.rig.kube import HOST, Kube, is_true
from tests.rig.programs import program

# Fixed ports are free, as each test has a network to itself.
REGISTRY_PORT, GRPC_PORT, METRICS_PORT = 5000, 9443, 8080
# Not the examples' organisation, and with each character that Crossplane alters in a name.
REGISTRY = f"{HOST}:{REGISTRY_PORT}/acme.labs/ml_infra"
VERSION = "v0.1.0"


class Launcher(Kube):
    """The same cluster, starting its children with another kubeconfig or other variables."""

    def __init__(self, kube, kubeconfig=None, **env):
        vars(self).update(vars(kube), kubeconfig=kubeconfig or kube.kubeconfig, env=env)

    def running(self, name, argv, **env):
        return super().running(name, argv, **env | self.env)


@contextmanager
def registry(kube):
    serve = [program("crane"), "registry", "serve", "--address", f"{HOST}:{REGISTRY_PORT}"]
    with kube.running("registry", serve):
        await_port(kube, REGISTRY_PORT)
        yield


def revision_of(kube, image):
    """Wait until the package manager has made that Function image the active one."""

    def active():
        for revision in kube.items(PKG, "FunctionRevision"):
            spec = revision["spec"]
            if (spec["image"], spec["desiredState"]) == (image, "Active"):
                return revision["metadata"]["name"]
        return None

    return kube.wait(active)


@contextmanager
def container(kube, image):
    """Pull a Function's image and run it as its pod would. Yields the server's process.

    `buildah run` cannot make the root read-only, so this is a chroot into a read-only mount.
    """
    revision, crane = revision_of(kube, image), program("crane")
    root, archive = kube.folder / revision, kube.folder / "rootfs.tar"
    config = json.loads(run(crane, "config", image))["config"]
    root.mkdir()
    run(crane, "export", image, archive)
    run("tar", "--extract", "--file", archive, "--directory", root)
    shutil.copytree(certificates(kube.folder / "tls"), root / "tls/server")
    (root / "tls/server/tls.key").chmod(0o644)
    (root / "dev/urandom").touch()
    mounts = 'mount --bind -o ro "$0" "$0" && mount --bind /dev/urandom "$0/dev/urandom"'
    read_only = ["unshare", "--mount", "sh", "-c", f'{mounts} && exec "$@"']
    enter = ["chroot", f"--userspec={config['User']}", root, "env", "-i", *config["Env"]]
    argv = [*read_only, root, *enter, "TLS_SERVER_CERTS_DIR=/tls/server", *config["Entrypoint"]]
    with kube.running("function", argv) as server:
        point_at(kube, revision, GRPC_PORT)
        kube.wait(lambda: is_true(kube.get(PKG, "FunctionRevision", revision), "RevisionHealthy"))
        yield server
