"""The gRPC service."""

import asyncio
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

from crossplane.function import logging

from function import limits, metrics
from function.answer import answer
from function.cache import Cache, Cached, compress, fingerprint
from function.compose.outcome import refused
from function.problems import At, Reason
from function.wire.request import Extract, extract
from function.wire.response import encode, respond
from function.wire.shallow import Message
from function.wire.snapshot import text

# Not for speed, which the GIL forbids, but so that one slow XR does not stall the rest.
_THREADS = 4


class FunctionRunner:
    def __init__(self, cache_bytes: int = limits.CACHE_BYTES) -> None:
        self._cache = Cache(cache_bytes)
        self._threads = ThreadPoolExecutor(_THREADS)
        self._log = logging.get_logger()

    async def run_function(self, request: Message, context: object) -> Message:
        started = time.perf_counter()
        given = extract(request)
        key = fingerprint(given)
        if cached := self._cache.get(key):
            metrics.CACHE_HITS.inc()
            encoded = cached.response
        else:
            metrics.CACHE_MISSES.inc()
            loop = asyncio.get_running_loop()
            cached, encoded = await loop.run_in_executor(self._threads, self._work_out, given)
            self._cache.put(key, cached)
            metrics.CACHE_BYTES.set(self._cache.size)
        response = respond(request, encoded)
        metrics.CALLS.labels(cached.outcome).inc()
        for problem in cached.problems:
            metrics.PROBLEMS.labels(*problem).inc()
        metrics.SECONDS.observe(time.perf_counter() - started)
        return response

    def _work_out(self, given: Extract) -> tuple[Cached, bytes]:
        at = At(f"{given.kind[1]}/{text(given.name)}")
        try:
            plan, encoded = answer(given)
        except Exception as bug:
            # Without the exception's text or the frames' variables, which may hold users' data.
            frames = "".join(traceback.format_tb(bug.__traceback__))
            self._log.error("Failed", xr=at.object, error=type(bug).__name__, traceback=frames)
            message = f"the function failed with {type(bug).__name__}, so nothing was changed"
            plan = refused([at.error(Reason.INTERNAL_ERROR, message, "report it, with the log")])
            encoded = encode(plan, legacy_caller=given.legacy_caller)
        outcome = "fatal" if plan.fatal else "fetching" if plan.unanswered else "composed"
        problems = tuple((p.severity.value, p.reason.value) for p in plan.problems)
        if not plan.unanswered:
            self._log.info(
                "Composed" if outcome == "composed" else "Refused",
                xr=at.object,
                resources=len(plan.resources),
                held=len(plan.held),
                released=len(plan.released),
                reasons=sorted({reason for _, reason in problems}),
            )
        return Cached(compress(encoded), outcome, problems[: limits.STATUS_PROBLEMS]), encoded
