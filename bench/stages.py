"""Where the time of one call goes, in process."""

import timeit

from function import cache
from function.compose import compose
from function.guard import guard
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
    snapshot = timed("decode", lambda: decode(given))
    plan = timed("compose", lambda: guard(snapshot, compose(snapshot)))
    encoded = timed("encode", lambda: encode(plan, legacy_caller=False))
    timed("compress", lambda: cache.compress(encoded))
    timed("respond", lambda: respond(request, encoded).SerializeToString())
    return taken
