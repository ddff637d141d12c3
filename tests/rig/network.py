"""A network with only loopback, for programs that listen on every interface."""

import ctypes
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rig.programs import system_program

CLONE_NEWNET = 0x40000000


@contextmanager
def loopback_only():
    """Move this thread, and so every process that it starts, into a network of its own."""
    ip, libc = system_program("ip"), ctypes.CDLL(None, use_errno=True)
    with Path("/proc/thread-self/ns/net").open("rb") as home:
        if libc.unshare(CLONE_NEWNET):
            pytest.skip("making a network namespace needs root")
        try:
            subprocess.run([ip, "link", "set", "lo", "up"], check=True)
            yield
        finally:
            assert libc.setns(home.fileno(), CLONE_NEWNET) == 0
