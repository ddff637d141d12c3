"""The floor: an SDK server that answers every request with one prebuilt response."""

import sys
from pathlib import Path

from crossplane.function import runtime
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1


class Floor(grpcv1.FunctionRunnerServiceServicer):
    def __init__(self, response):
        self.response = response

    async def RunFunction(self, request, context):  # noqa: N802 - gRPC chooses the name.
        return self.response


if __name__ == "__main__":
    address, response = sys.argv[1], Path(sys.argv[2]).read_bytes()
    floor = Floor(fnv1.RunFunctionResponse.FromString(response))
    options = [("grpc.max_receive_message_length", 64 << 20)]
    runtime.serve(floor, address, creds=None, insecure=True, options=options)
