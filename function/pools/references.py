"""The classes and reservations that a cluster's pools name, and what may not be deleted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from function.api.base import CAPACITY_RESERVATION, INFERENCE_CLASS
from function.api.inference_cluster import NodePool
from function.api.parse import parse_spec
from function.api.reservation import ReservationSpec
from function.api.text import is_subdomain
from function.core import limits, names
from function.core.keys import ProtectKey
from function.core.objects import CLUSTER_USAGE, Kind, reference
from function.core.problems import At, Problem, listed
from function.core.result import Resource
from function.core.snapshot import Lookup, Observed, Snapshot
from function.dra.matching import Budget, over_budget
from function.pools.classes import Reviewed, review
from function.pools.model import Pool


def _key(kind: Kind, name: str) -> str:
    return f"{kind.kind.lower()}/{name}"


def _uses(pools: Iterable[NodePool | Pool]) -> dict[tuple[Kind, str], set[str]]:
    """The pools that name each class and reservation."""
    uses: dict[tuple[Kind, str], set[str]] = defaultdict(set)
    for pool in pools:
        uses[INFERENCE_CLASS, pool.class_name].add(pool.name)
        uses[CAPACITY_RESERVATION, pool.reservation_name or ""].add(pool.name)
    # Asking for a name that no object can have would fail the whole reconcile.
    return {(kind, name): users for (kind, name), users in uses.items() if is_subdomain(name)}


def lookups(pools: list[NodePool]) -> dict[str, Lookup]:
    return {_key(kind, name): Lookup(kind, name) for kind, name in _uses(pools)}


@dataclass
class References:
    snapshot: Snapshot
    budget: Budget
    _reviewed: dict[str, Reviewed] = field(default_factory=dict)

    def _found(self, kind: Kind, name: str) -> Observed | None:
        return next(iter(self.snapshot.found.get(_key(kind, name), ())), None)

    def inference_class(self, name: str) -> Reviewed | None:
        if name not in self._reviewed and (found := self._found(INFERENCE_CLASS, name)):
            if self.budget.left < 0:
                self._reviewed[name] = Reviewed([over_budget(At(f"InferenceClass/{name}", "spec"))])
            else:
                self._reviewed[name] = review(name, found.read_spec() or None)
                self.budget.left -= self._reviewed[name].steps
        return self._reviewed.get(name)

    def reservation(self, name: str) -> tuple[ReservationSpec | None, list[Problem]]:
        if not (found := self._found(CAPACITY_RESERVATION, name)):
            return None, []
        at = At(f"{CAPACITY_RESERVATION.kind}/{name}")
        return parse_spec(ReservationSpec, found.read_spec(), at, limits.CLASS_BYTES)

    def protections(self, pools: Iterable[NodePool | Pool]) -> Iterator[Resource]:
        """A ClusterUsage for each that exists, so that it cannot be deleted from under a pool."""
        cluster = self.snapshot.name
        for (kind, name), users in _uses(pools).items():
            key = ProtectKey(kind.kind, name)
            if self._found(kind, name) or key in self.snapshot.observed:
                spec = {
                    "of": reference(kind.named(name)),
                    "reason": f"InferenceCluster {cluster} has a pool that uses it",
                    "replayDeletion": True,
                }
                body = CLUSTER_USAGE.named(names.object_name(cluster, key), spec=spec)
                yield Resource(key, body, pools=tuple(sorted(users)))

    def cluster_protection(self, protected: list[str]) -> Iterator[Resource]:
        """A ClusterUsage that refuses the XR's own deletion, while it has a protected pool.

        That deletion is not replayed: lifting the protection later must not delete the cluster.
        """
        kind, cluster = self.snapshot.kind, self.snapshot.name
        if protected:
            key = ProtectKey(kind.kind, cluster)
            reason = f"the deletionPolicy of {listed(sorted(protected))} is Protect"
            spec = {"of": reference(kind.named(cluster)), "reason": reason}
            yield Resource(key, CLUSTER_USAGE.named(names.object_name(cluster, key), spec=spec))
