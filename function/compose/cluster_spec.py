"""Read an InferenceCluster's spec, so that one bad pool or claim does not stop the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from function.api.base import CLOUDS
from function.api.inference_cluster import ClusterSpec
from function.api.parse import parse_spec
from function.core import limits
from function.core.problems import At, Problem, Reason, listed

_LISTS = ("nodePools", "claims")


@dataclass(frozen=True, slots=True)
class Read:
    spec: ClusterSpec | None
    problems: list[Problem]
    broken_pools: Mapping[str, str | None] = field(default_factory=dict)
    """The name of each entry that could not be read, with its `previousName`."""
    broken_claims: frozenset[str] = frozenset()


def read_spec(raw: Any, at: At) -> Read:
    spec, problems = parse_spec(ClusterSpec, raw, at, limits.SPEC_BYTES)
    if spec:
        return Read(spec, list(_unused_fields(spec, at / "spec")))
    if not isinstance(raw, dict):
        return Read(None, problems)
    broken: dict[str, set[str]] = {name: set() for name in _LISTS}
    rest = dict(raw)
    # Rules are tested only once the types are right, so a second look can find more.
    for _ in range(2):
        for name in _LISTS:
            broken[name] |= _entries_in_error(raw.get(name), problems, at / "spec" / name)
            if broken[name]:
                rest[name] = [e for e in raw[name] if _name(e) not in broken[name]] or None
        spec, more = parse_spec(ClusterSpec, rest, at, limits.SPEC_BYTES)
        if spec:
            problems += _unused_fields(spec, at / "spec")
            entries = raw["nodePools"] if broken["nodePools"] else ()
            previous = {_name(entry): _name(entry, "previousName") for entry in entries}
            pools = {name: previous[name] for name in sorted(broken["nodePools"])}
            return Read(spec, problems, pools, frozenset(broken["claims"]))
        problems += [p for p in more if not any(p.field == old.field for old in problems)]
    return Read(None, problems)


def _name(entry: Any, key: str = "name") -> str | None:
    name = entry.get(key) if isinstance(entry, dict) else None
    return name if isinstance(name, str) else None


def _entries_in_error(entries: Any, problems: list[Problem], at: At) -> set[str]:
    """Not one whose own name is wrong: that would look like the removal of the right one."""
    if not isinstance(entries, list) or any(p.field == at.field for p in problems):
        return set()
    fields = {problem.field for problem in problems}
    return {
        name
        for name in filter(None, map(_name, entries))
        if (at[name] / "name").field not in fields
        and any(path.startswith(at[name].field) for path in fields)
    }


def _unused_fields(spec: ClusterSpec, at: At) -> Iterator[Problem]:
    cluster, existing = spec.cluster, spec.cluster.existing
    serving = {
        "stack": spec.stack,
        "placement": spec.placement,
        "taints": spec.taints,
        "cluster.existing.cache": existing and existing.cache,
    }
    if given := [name for name, value in serving.items() if value is not None]:
        message = f"{listed(given)}: only Modelplane's serving stack uses this, so it has no effect"
        yield at.notice(Reason.NO_EFFECT, message, "remove it; node taints go on a pool")
    for source in (*CLOUDS, "Existing"):
        if source != cluster.source and getattr(cluster, source.lower()):
            message = f"the source is {cluster.source}, so this block is not used"
            yield (at / "cluster" / source.lower()).warning(Reason.NO_EFFECT, message, "remove it")
    unowned = {"deletionPolicy": spec.deletion_policy, "deletePools": spec.delete_pools}
    for name in filter(unowned.get, unowned) if cluster.source == "Existing" else ():
        message = "an Existing cluster's nodes are never deleted, so this has no effect"
        yield (at / name).warning(Reason.NO_EFFECT, message, "remove it")
    if (
        cluster.source == "Existing"
        and cluster.access
        and existing
        and existing.identity_secret_ref
    ):
        where = at / "cluster" / "existing" / "identitySecretRef"
        yield where.warning(Reason.NO_EFFECT, "access is used instead", "move it to access")
