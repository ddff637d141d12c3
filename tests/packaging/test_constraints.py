"""constraints.txt is the whole of what the image installs."""

import re
import tomllib

import pytest

from tests.packaging.manual import run
from tests.rig.programs import ROOT, system_program


def pins(text):
    return {line for line in text.splitlines() if not line.startswith("#")}


PINS = pins((ROOT / "constraints.txt").read_text())


def test_each_line_is_only_a_name_and_a_version():
    assert [pin for pin in PINS if not re.fullmatch(r"[a-z0-9-]+==[\w.]+", pin)] == []


def test_it_agrees_with_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(project["dependencies"]) <= PINS


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
def test_it_is_all_that_the_default_base_needs_and_all_in_wheels(clone, architecture):
    (python,) = re.findall(r"ARG BASE=.*/python:([\d.]+)", (ROOT / "Dockerfile").read_text())
    resolve = f"""pip compile pyproject.toml --constraints constraints.txt --only-binary :all:
        --python-version {python} --python-platform {architecture}-manylinux_2_36 --no-annotate"""
    assert pins(run(system_program("uv"), *resolve.split(), cwd=clone)) == PINS
