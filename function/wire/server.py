"""The SDK's server, but for one thing: it would decode every request whole."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import grpc
from crossplane.function import runtime
from grpc_reflection.v1alpha import reflection  # type: ignore[import-untyped]

from function.wire.shallow import Message, Request, Response


async def serve(
    run_function: Callable[[Message, Any], Awaitable[Message]],
    address: str,
    credentials: grpc.ServerCredentials | None,
    options: Mapping[str, int],
) -> None:
    """Until SIGTERM, and then until the calls in flight have been answered."""
    server = grpc.aio.server(options=list(options.items()))
    method = grpc.unary_unary_rpc_method_handler(
        run_function, Request.FromString, Response.SerializeToString
    )
    # v1 and v1beta1 are the same on the wire.
    services = [name for name in runtime.SERVICE_NAMES if name != reflection.SERVICE_NAME]
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(name, {"RunFunction": method}) for name in services]
    )
    reflection.enable_server_reflection(runtime.SERVICE_NAMES, server)
    if credentials:
        server.add_secure_port(address, credentials)
    else:
        server.add_insecure_port(address)
    stopping = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    await server.start()
    await stopping.wait()
    await server.stop(runtime.SHUTDOWN_GRACE_PERIOD_SECONDS)
