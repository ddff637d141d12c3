"""The gRPC service, in the shape that the Python SDK expects."""

import asyncio
import math
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from crossplane.function import logging
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1

from function import metrics
from function.answer import Answer, answer
from function.cache import Cache, Cached, compress, fingerprint
from function.compose.outcome import refused, validity
from function.core import limits
from function.core.problems import At, Reason
from function.wire.request import Extract, extract
from function.wire.response import encode, respond
from function.wire.sdk import from_sdk, to_sdk
from function.wire.shallow import Message
from function.wire.snapshot import text

# Not for speed, which the GIL forbids, but so that one slow XR does not stall the rest.
_THREADS = 4


class FunctionRunner(grpcv1.FunctionRunnerServiceServicer):
    def __init__(
        self, cache_bytes: int = limits.CACHE_BYTES, clock: Callable[[], float] = time.time
    ) -> None:
        self._cache = Cache(cache_bytes)
        self._clock = clock
        self._threads = ThreadPoolExecutor(_THREADS)
        self._log = logging.get_logger()

    async def RunFunction(  # noqa: N802  # gRPC requires this name.
        self, request: fnv1.RunFunctionRequest, context: object
    ) -> fnv1.RunFunctionResponse:
        """Answer the SDK's request with the SDK's response."""
        return to_sdk(await self.run_function(from_sdk(request), context))

    async def run_function(self, request: Message, context: object) -> Message:
        """The same for `wire.server`, whose messages are decoded only as deep as they are read."""
        started, now = time.perf_counter(), self._clock()
        given = extract(request)
        key = fingerprint(given)
        if cached := self._cache.get(key, now):
            metrics.CACHE_HITS.inc()
            encoded = cached.response
        else:
            metrics.CACHE_MISSES.inc()
            loop = asyncio.get_running_loop()
            cached, encoded = await loop.run_in_executor(self._threads, self._work_out, given, now)
            self._cache.put(key, cached)
            metrics.CACHE_BYTES.set(self._cache.size)
        response = respond(request, encoded, cached.dropped)
        metrics.CALLS.labels(cached.outcome).inc()
        for problem in cached.problems:
            metrics.PROBLEMS.labels(*problem).inc()
        metrics.SECONDS.observe(time.perf_counter() - started)
        return response

    def _work_out(self, given: Extract, now: float) -> tuple[Cached, bytes]:
        at = At(f"{given.kind[1]}/{text(given.name)}")
        try:
            result, encoded, dropped = answer(given, now)
        except Exception as bug:
            result, encoded, dropped = self._report_bug(bug, given, at)
        outcome = "fatal" if result.fatal else "fetching" if result.unanswered else "composed"
        problems = tuple((p.severity.value, p.reason.value) for p in result.problems)
        if not result.unanswered:
            self._log.info(
                "Composed" if outcome == "composed" else "Refused",
                xr=at.object,
                resources=len(result.resources),
                held=len(result.retained),
                released=len(result.deletions),
                deleted={str(deletion.key): deletion.cause.value for deletion in result.deletions},
                reasons=sorted({reason for _, reason in problems}),
            )
        expires = math.inf if result.deadline is None else result.deadline
        problems = problems[: limits.STATUS_PROBLEMS]
        return Cached(compress(encoded), dropped, outcome, problems, expires), encoded

    def _report_bug(self, bug: Exception, given: Extract, at: At) -> Answer:
        # Without the exception's text or the frames' variables, which may hold users' data.
        frames = "".join(traceback.format_tb(bug.__traceback__))
        self._log.error("Failed", xr=at.object, error=type(bug).__name__, traceback=frames)
        message = f"the function failed with {type(bug).__name__}, so nothing was changed"
        problems = [at.error(Reason.INTERNAL_ERROR, message, "report it, with the log")]
        result = refused(problems, validity(problems))
        return Answer(result, encode(result, legacy_caller=given.legacy_caller))
