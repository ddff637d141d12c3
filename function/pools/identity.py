"""Whether the spec still means the cluster that the pools are on."""

from collections.abc import Iterable, Iterator, Mapping

from function.core.problems import At, Problem, Reason, quoted
from function.pools.observe import Existing


def check_identity(
    generations: Iterable[Existing], source: str, identity: Mapping[str, str], at: At
) -> Iterator[Problem]:
    """The XRD refuses a change, but a render or an XR that is made again could still carry one.
    It does allow filling a field in, and that must agree with what the provider found.
    """
    put_back = "put it back; for another cluster, make another InferenceCluster"
    for generation in generations:
        pool = generation.pool
        if pool.cloud != source:
            message = f"the pools are on {pool.cloud}"
            yield (at / "source").error(Reason.IMMUTABLE_FIELD, message, put_back)
            continue
        for name, seen in (dict(generation.report.cluster) | pool.cluster).items():
            given, field = identity.get(name), at / source.lower() / name
            if name in pool.cluster and given != seen:
                message = f"the pools were made with {quoted(seen)}"
                yield field.error(Reason.IMMUTABLE_FIELD, message, put_back)
            elif seen and given and not _is_same(given, seen):
                message = f"the pool {pool.name} is on {quoted(seen)}, not {quoted(given)}"
                yield field.error(Reason.CLUSTER_MISMATCH, message, f"set it to {seen}")


def _is_same(given: str, seen: str) -> bool:
    """Clouds give an id back in another case, and a name may be written as a path."""
    return f"/{given}".casefold().endswith(f"/{seen}".casefold().replace("//", "/"))
