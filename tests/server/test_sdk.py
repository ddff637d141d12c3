"""FunctionRunner is a function as the Python SDK knows them."""

import asyncio
import subprocess
import sys
import unittest

import grpc
from crossplane.function import resource
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1

from function.fn import FunctionRunner
from function.wire.sdk import from_sdk, to_sdk
from tests.rig.kube import HOST, free_ports
from tests.sim.build import fleet
from tests.sim.clouds import PROVIDERS
from tests.sim.plane import Plane
from tests.sim.wire import in_process, request_for

SERVE = """
import sys
from crossplane.function import runtime
from function.fn import FunctionRunner
runtime.serve(FunctionRunner(), sys.argv[1], creds=None, insecure=True)
"""


class TestAsTheSdksTemplateDoes(unittest.IsolatedAsyncioTestCase):
    async def test_run_function(self):
        _, small, _ = fleet(PROVIDERS[0])
        composite = fnv1.Resource(resource=resource.dict_to_struct(small))
        request = fnv1.RunFunctionRequest(observed=fnv1.State(composite=composite))
        response = await FunctionRunner().RunFunction(request, None)
        assert isinstance(response, fnv1.RunFunctionResponse)
        assert (
            resource.struct_to_dict(response.desired.composite.resource)["status"]["role"] == "GPU"
        )


def test_the_sdks_own_runtime_serves_it():
    address = f"{HOST}:{free_ports(1)[0]}"
    server = subprocess.Popen([sys.executable, "-c", SERVE, address], stdout=subprocess.DEVNULL)
    try:
        with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
            stub = grpcv1.FunctionRunnerServiceStub(channel)
            there = Plane(
                *fleet(PROVIDERS[0]),
                call=lambda request: stub.RunFunction(request, timeout=60, wait_for_ready=True),
            )
            assert there.settle().response == Plane(*fleet(PROVIDERS[0])).settle().response
    finally:
        server.kill()
        server.wait()


def test_the_released_method_gives_the_same_answer():
    request = request_for(fleet(PROVIDERS[0])[1])
    answer = asyncio.run(FunctionRunner().run_function(from_sdk(request), None))
    assert to_sdk(answer) == in_process()(request)
