"""Between the SDK's messages and the shallow ones that we read. On the wire they are the same."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.wire.shallow import Message, Request


def from_sdk(request: fnv1.RunFunctionRequest) -> Message:
    return Request.FromString(request.SerializeToString())


def to_sdk(response: Message) -> fnv1.RunFunctionResponse:
    return fnv1.RunFunctionResponse.FromString(response.SerializeToString())
