"""What the image holds. test_install.py runs it."""

import json
import re
import tarfile
from pathlib import PurePosixPath

import pytest

from tests.packaging.manual import section


@pytest.fixture(scope="module")
def layer(image):
    """The size and the files of the one layer above the base."""
    with tarfile.open(image) as archive:
        (manifest,) = json.load(archive.extractfile("manifest.json"))
        _, ours = manifest["Layers"]
        with tarfile.open(fileobj=archive.extractfile(ours)) as files:
            return archive.getmember(ours).size, [*map(PurePosixPath, files.getnames())]


def test_it_is_the_size_that_the_manual_says(layer):
    size, _ = layer
    (stated,) = re.findall(r"adds (\d+) MiB", section("Build the image"))
    assert size / 2**20 == pytest.approx(int(stated), rel=0.05)


def test_every_module_is_compiled(layer):
    _, files = layer
    sources = {file for file in files if file.suffix == ".py" and "lib" in file.parts}
    bytecode = (file for file in files if file.suffix == ".pyc")
    compiled = {file.parents[1] / f"{file.stem.rpartition('.')[0]}.py" for file in bytecode}
    assert any(file.match("function/main.py") for file in sources)
    assert sources - compiled == set()


def test_it_has_no_build_tools(layer):
    _, files = layer
    assert {"pip", "setuptools", "hatchling"}.isdisjoint(file.name for file in files)
