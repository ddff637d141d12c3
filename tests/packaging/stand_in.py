"""A base image made from Debian's packages, so that the tests need no image registry."""

import os
import ssl
import tempfile
from pathlib import Path

import pytest

from tests.packaging.manual import run
from tests.rig.programs import ORACLES, system_program

SUITE = "bookworm"
TRUST = "/etc/ssl/certs/ca-certificates.crt"


def base_image(folder):
    """Make it in a buildah store of its own. Returns the environment that builds on it."""
    buildah = system_program("buildah")
    if os.geteuid():
        pytest.skip("debootstrap and buildah's chroot isolation need root")
    config = folder / "storage.conf"
    config.write_text(
        f'[storage]\ndriver = "vfs"\ngraphroot = "{folder}/graph"\nrunroot = "{folder}/run"\n'
    )
    settings = {"CONTAINERS_STORAGE_CONF": str(config), "BUILDAH_ISOLATION": "chroot"}
    env = os.environ | settings
    draft = run(buildah, "from", "scratch", env=env).strip()
    run(buildah, "add", draft, _debian(), "/", env=env)
    # pip must trust what this machine trusts, in case a proxy stands before the index.
    run(buildah, "add", draft, ssl.get_default_verify_paths().cafile or TRUST, TRUST, env=env)
    run(buildah, "config", "--env=PATH=/usr/bin", f"--env=PIP_CERT={TRUST}", draft, env=env)
    run(buildah, "commit", "--rm", draft, "stand-in", env=env)
    return settings | {"BASE": "localhost/stand-in"}


def _debian():
    """A root file system with Python. It takes a minute, so it is kept."""
    archive = ORACLES / f"{SUITE}-python.tar"
    if not archive.exists():
        debootstrap = [system_program("debootstrap"), "--variant=minbase"]
        spare = [f"--exclude=./{p}" for p in ("dev/*", "var/cache", "var/lib/apt", "usr/share/doc")]
        with tempfile.TemporaryDirectory(dir=ORACLES) as scratch:
            root, partial = Path(scratch, "root"), Path(scratch, "root.tar")
            run(*debootstrap, "--include=python3,python3-venv,ca-certificates", SUITE, root)
            run("tar", "--create", "--file", partial, "--directory", root, *spare, ".")
            partial.rename(archive)
    return archive
