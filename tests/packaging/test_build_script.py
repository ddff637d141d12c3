"""scripts/build-packages refuses what would make packages that cannot be installed."""

import subprocess

import pytest

from tests.rig.programs import ROOT, system_program


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("registry.example.com/acme v1.0.0", "too few arguments"),
        ("acme/ml v1.0.0 image.tar", "acme/ml is not a registry"),
        ("registry.example.com v1.0.0 image.tar", "registry.example.com is not a registry"),
        ("registry.example.com/Acme v1.0.0 image.tar", "in lower case"),
        ("registry.example.com/acme latest image.tar", "latest is not a semantic version"),
        ("registry.example.com/acme v1.0.0 image.tar", "image.tar is not a file"),
    ],
)
def test_wrong_usage_is_explained_and_writes_nothing(arguments, complaint, tmp_path):
    argv = [system_program("bash"), ROOT / "scripts/build-packages", *arguments.split()]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert [*tmp_path.iterdir()] == []
