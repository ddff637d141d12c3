"""Where the real programs and the reference data are. A test that lacks them skips."""

import os
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
ORACLES = Path(os.environ.get("GPUPOOLS_ORACLES", CACHE / "function-gpupools"))
GO_TOOLS = ORACLES / "go"
GPUPOOLS = Path(sys.executable).with_name("gpupools")


def program(name):
    """A program that scripts/install-oracles installed."""
    found = shutil.which(name, path=f"{GO_TOOLS}{os.pathsep}{ORACLES / 'conda/bin'}")
    if not found:
        pytest.skip(f"{name} is not installed: run scripts/install-oracles")
    return Path(found)


def system_program(name):
    """A program from the system's own packages."""
    found = shutil.which(name)
    if not found:
        pytest.skip(f"{name} is not on PATH")
    return Path(found)


def reference(path):
    """Other people's CRDs, manifests and slices, which are kept beside the checkout."""
    found = ROOT.parent / "shared/data" / path
    if not found.exists():
        pytest.skip(f"the reference data ../shared/data/{path} is not here")
    return found
