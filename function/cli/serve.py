"""`gpupools serve`."""

import asyncio
import gc

import click
from crossplane.function import cli, logging, runtime
from prometheus_client import start_http_server

from function.core import limits
from function.fn import FunctionRunner
from function.wire.server import serve

METRICS_PORT = 8080


@click.command(
    "serve", context_settings={"default_map": {"max_recv_message_size": limits.REQUEST_MIB}}
)
@cli.standard_options
@click.option(
    "--metrics-port",
    type=click.IntRange(0, 65535),
    default=METRICS_PORT,
    show_default=True,
    envvar="METRICS_PORT",
    help="Serve Prometheus metrics on this port of --address's host. 0 turns them off.",
)
def command(
    *,
    debug: bool,
    address: str,
    tls_certs_dir: str | None,
    insecure: bool,
    max_recv_message_size: int,
    max_send_message_size: int | None,
    metrics_port: int,
) -> None:
    """Serve the composition function over gRPC."""
    if not (insecure or tls_certs_dir):
        raise click.UsageError("give --tls-server-certs-dir, or --insecure")
    logging.configure(level=logging.Level.DEBUG if debug else logging.Level.INFO)
    try:
        credentials = None if insecure else runtime.load_credentials(str(tls_certs_dir))
    except OSError as error:
        raise click.UsageError(f"cannot read {error.filename}: {error.strerror}") from None
    options = {
        "grpc.max_receive_message_length": max_recv_message_size * limits.MIB,
        "grpc.max_send_message_length": (max_send_message_size or max_recv_message_size)
        * limits.MIB,
        "grpc.so_reuseport": 0,  # Else a forgotten server would answer some of the calls.
    }
    _serve_metrics(address, metrics_port)
    runner = FunctionRunner()
    _tune_memory()
    logging.get_logger().info("Serving", address=address, mtls=not insecure)
    try:
        asyncio.run(serve(runner.run_function, address, credentials, options))
    except RuntimeError as error:
        raise click.ClickException(f"cannot listen on {address}: {error}") from None


def _tune_memory() -> None:
    # What was imported lives for ever, and a call makes many objects but hardly any cycles.
    gc.freeze()
    gc.set_threshold(20_000)
    # glibc keeps twice the largest block that was ever freed. Without this it gives a request's
    # megabytes back to the kernel after every call, and the next call faults them in again.
    bytes(8 * limits.MIB)


def _serve_metrics(address: str, port: int) -> None:
    host = address.rpartition(":")[0].strip("[]")
    try:
        if port:
            start_http_server(port, host or "0.0.0.0")
    except OSError as error:  # Pools matter more than their metrics.
        logging.get_logger().warning("Not serving metrics", port=port, error=error.strerror)
