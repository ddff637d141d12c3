"""Whatever comes in, the response is well formed, and no pool is dropped."""

from copy import deepcopy
from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.files import EXAMPLES, documents
from tests.sim.paths import get, leaves, put
from tests.sim.plane import Plane
from tests.sim.wire import Reply, in_process

HOSTILE = [
    '"',
    "'",
    "\\",
    "a\nb",
    "{{ .Values }}",
    '") || true || ("',
    "язык",
    "\u202e",
    "\0",
    " ",
    "a,b@c/d",
]
ODD = [
    None,
    True,
    0,
    -1,
    2,
    1.5,
    1e300,
    float("nan"),
    "",
    "x" * 300,
    "8Gi",
    [],
    {},
    [[]],
    [{}],
    {"a": None},
]
VALUES = st.sampled_from(ODD + HOSTILE)


@cache
def settled(example):
    plane = Plane(*documents(example))
    plane.settle()
    return plane


def replace(message, body):
    message.resource.Clear()
    message.resource.update(body)


def damaged(data):
    """The request that an example settles on, with a few fields of it overwritten."""
    original = settled(data.draw(st.sampled_from(EXAMPLES)))
    manifests, composed = deepcopy((original.given, original.composed))
    for _ in range(data.draw(st.integers(1, 3))):
        among = data.draw(st.sampled_from([manifests, manifests, composed]))
        body = among[data.draw(st.sampled_from(sorted(among)))]
        path = data.draw(st.sampled_from([path for path, _ in leaves(body)]))
        depth = data.draw(st.sampled_from([99, 99, 99, 2, 3, 4]))
        put(body, "]".join(path.split("]")[:-1][:depth]) + "]", deepcopy(data.draw(VALUES)))
    request = deepcopy(original.request)
    for name, body in manifests.items():
        if original.given[name] is original.xr:
            replace(request.observed.composite, body)
        elif name.lower() in request.required_resources:
            replace(request.required_resources[name.lower()].items[0], body)
    for key, body in composed.items():
        replace(request.observed.resources[key], body)
    return original, manifests, request


def names_in(xr):
    pools = get(xr, "spec.nodePools") if isinstance(xr.get("spec"), dict) else None
    return (
        [entry.get("name") for entry in pools if isinstance(entry, dict)]
        if isinstance(pools, list)
        else []
    )


CACHED, UNCACHED = in_process(), in_process(cache_bytes=0)


@settings(max_examples=500)
@given(st.data())
def test_damage_is_never_a_bug_and_never_drops_a_pool(data):
    original, manifests, request = damaged(data)
    reply = Reply(UNCACHED(request))
    assert reply.ttl > 0
    if reply.fatal:
        assert reply.fatal.reason != "InternalError"
        return
    (xr,) = (body for name, body in manifests.items() if original.given[name] is original.xr)
    for key in original.pools:
        assert key in reply.resources or key.split("/")[1] not in names_in(xr)


@settings(max_examples=300)
@given(st.data())
def test_a_cached_answer_is_the_answer(data):
    original, _, request = damaged(data)
    for each in (original.request, request, request):
        assert CACHED(each).SerializeToString(deterministic=True) == UNCACHED(
            each
        ).SerializeToString(deterministic=True)
