"""A server as a process on loopback, with what the kernel says that it has used."""

import asyncio
import ctypes
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import grpc

from tests.rig.kube import HOST, free_ports
from tests.rig.programs import GPUPOOLS, ROOT

METHOD = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction"
# Bytecode is cached, as it is in the image.
ENV = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}


class Server:
    def __init__(self, process, port, started):
        self.process, self.port, self.started = process, port, started
        self.address = f"{HOST}:{port}"
        self.channel = grpc.insecure_channel(self.address)
        self.call = self.channel.unary_unary(METHOD)

    def cpu_seconds(self):
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def resident_mib(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{field}:\s+(\d+)", status)[1]) / 1024

    def cpu_ms_per_call(self, requests):
        before = self.cpu_seconds()
        for request in requests:
            self.call(request, timeout=120)
        return (self.cpu_seconds() - before) * 1000 / len(requests)

    def calls_per_second(self, request_number, calls, in_flight):
        """Raises if any call fails."""

        async def drive():
            numbers = iter(range(calls))
            async with grpc.aio.insecure_channel(self.address) as channel:

                async def caller():
                    for number in numbers:
                        await channel.unary_unary(METHOD)(request_number(number), timeout=120)

                await asyncio.gather(*(caller() for _ in range(in_flight)))

        started = time.perf_counter()
        asyncio.run(drive())
        return calls / (time.perf_counter() - started)


@contextmanager
def _running(command):
    (port,) = free_ports(1)
    started = time.perf_counter()
    process = subprocess.Popen(
        command(f"{HOST}:{port}"), cwd=ROOT, env=ENV, stdout=subprocess.DEVNULL
    )
    try:
        while process.poll() is None and not _listens(port):
            time.sleep(0.005)
        server = Server(process, port, started)
        with server.channel:
            yield server
    finally:
        process.kill()
        process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def ours():
    metrics = ("--metrics-port", str(free_ports(1)[0]))
    return _running(lambda at: [GPUPOOLS, "serve", "--insecure", "--address", at, *metrics])


@contextmanager
def floor(work):
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(work.response)
        with _running(lambda at: [sys.executable, "-m", "bench.floor", at, file.name]) as server:
            yield server
