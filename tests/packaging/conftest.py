import shutil

import pytest

from tests.packaging.control_plane import REGISTRY, VERSION
from tests.packaging.manual import follow, run
from tests.packaging.stand_in import base_image
from tests.rig.programs import ROOT, program, system_program


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """The working tree as a new repository, so that no build writes to the checkout."""
    program("crossplane")  # All that follows is slow, so a plain clone skips it.
    git, folder = system_program("git"), tmp_path_factory.mktemp("clone")
    listed = run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message=Copy"]):
        run(git, *author, *command, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def image(clone, tmp_path_factory):
    """The real Dockerfile's image, as an archive."""
    store = tmp_path_factory.mktemp("buildah")
    follow("Build the image", clone, **base_image(store))
    shutil.rmtree(store)
    return clone / "dist/image.tar"


@pytest.fixture(scope="session")
def release(clone, image):
    """A clone whose dist/ holds both packages."""
    follow("Build the packages", clone, REGISTRY=REGISTRY, VERSION=VERSION)
    return clone
