"""`gpupools serve`, as a process on loopback."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1

from tests.rig.kube import HOST, free_ports
from tests.rig.programs import GPUPOOLS


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    metrics_port: int
    log: Path
    channel: grpc.Channel

    def call(self, request):
        stub = grpcv1.FunctionRunnerServiceStub(self.channel)
        return stub.RunFunction(request, timeout=60, wait_for_ready=True)


@contextmanager
def serving(*flags, credentials=None, launcher=(), **env):
    port, metrics_port = free_ports(2)
    address = f"{HOST}:{port}"
    flags = (*(flags or ["--insecure"]), "--address", address, "--metrics-port", metrics_port)
    options = [("grpc.initial_reconnect_backoff_ms", 100), ("grpc.max_reconnect_backoff_ms", 100)]
    channel = (
        grpc.secure_channel(address, credentials, options)
        if credentials
        else grpc.insecure_channel(address, options)
    )
    with tempfile.NamedTemporaryFile() as log, channel:
        command = [*launcher, GPUPOOLS, "serve", *map(str, flags)]
        process = subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | env)
        try:
            grpc.channel_ready_future(channel).result(timeout=60)
            yield Server(process, address, metrics_port, Path(log.name), channel)
        finally:
            process.kill()
            process.wait()
