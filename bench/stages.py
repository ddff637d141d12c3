"""Where the time of one call goes, in process."""

import time
import timeit

from function import cache
from function.compose import compose
from function.compose.outcome import concluded
from function.core.retention import retain
from function.pools.render import POOLS
from function.wire.request import extract
from function.wire.response import encode, respond
from function.wire.shallow import Request
from function.wire.snapshot import decode


def stages(data):
    """The best of 40 runs of each, in milliseconds."""
    taken = {}

    def timed(name, step):
        taken[name] = min(timeit.repeat(step, number=1, repeat=40)) * 1000
        return step()

    request = timed("parse", lambda: Request.FromString(data))
    given = timed("extract", lambda: extract(request))
    timed("fingerprint", lambda: cache.fingerprint(given))
    snapshot = timed("decode", lambda: decode(given, time.time()))
    result = timed(
        "compose", lambda: concluded(snapshot, retain(snapshot, compose(snapshot), POOLS))
    )
    encoded = timed("encode", lambda: encode(result, legacy_caller=False))
    timed("compress", lambda: cache.compress(encoded))
    timed("respond", lambda: respond(request, encoded).SerializeToString())
    return taken
