"""Play Crossplane's part for the XRs in some files: call, fetch what is asked for, call again."""

import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from function.answer import answer
from function.api.status import ClusterStatus
from function.cli.documents import Document, Documents
from function.core import limits, names
from function.core.objects import Json, Kind, identity, omit_empty
from function.core.problems import At, Problem, Reason
from function.core.result import Result
from function.core.snapshot import Lookup
from function.wire.caller import call


@dataclass(frozen=True, slots=True)
class Reconciled:
    xr: Document
    observed: dict[str, Json]
    result: Result

    @property
    def cluster_status(self) -> ClusterStatus:
        """Empty for another kind of XR, and for a fatal result."""
        status = self.result.status
        return status if isinstance(status, ClusterStatus) else ClusterStatus()


@dataclass
class World:
    """The manifests that are about to be applied, over the objects that exist."""

    given: Documents
    live: Documents = field(default_factory=Documents)
    namespace: str | None = None
    deletion_policy: str | None = None
    now: float = field(default_factory=time.time)

    def reconcile(self) -> list[Reconciled]:
        return [self._reconcile(xr) for xr in self.given.composites]

    def problems(self, results: list[Reconciled]) -> list[Problem]:
        found = [*self.given.problems, *self.live.problems, *_composed_twice(results)]
        if not (results or found):
            message = "they hold no InferenceClass, InferenceCluster or CapacityReservation"
            report = At("PATH").warning if self.given.items else At("PATH").error
            found.append(report(Reason.EMPTY_REQUEST, message, "check the paths"))
        return found + [problem for each in results for problem in each.result.problems]

    def place(self, problem: Problem) -> str:
        return self.given.place(problem) or self.live.place(problem)

    def _reconcile(self, xr: Document) -> Reconciled:
        observed = dict(self._composed_by(xr))
        stored = next((d for d in self.live.items if d.at == xr.at), xr)
        body = _for_request(xr) | {"status": stored.body.get("status")}
        settings = omit_empty(namespace=self.namespace, deletionPolicy=self.deletion_policy)
        found: dict[str, list[Json]] = {}
        for _ in range(limits.CALLS_PER_RECONCILE):
            result = answer(call(body, observed, found, settings), self.now).result
            if result.fatal or not result.unanswered:
                break
            found = {key: self._fetch(lookup) for key, lookup in result.lookups.items()}
        return Reconciled(xr, observed, result)

    def _composed_by(self, xr: Document) -> Iterator[tuple[str, Json]]:
        label = names.OWNER_LABELS.get(xr.kind.kind, "")
        for document in self.live.items:
            key = document.metadata("annotations", names.KEY_ANNOTATION)
            # One that is being deleted has been dropped already, and only a lookup finds it.
            attached = key and not document.metadata("deletionTimestamp")
            if attached and document.metadata("labels", label) == xr.metadata("name"):
                yield key, _for_request(document)

    def _fetch(self, lookup: Lookup) -> list[Json]:
        matches = {
            (d.metadata("namespace"), d.metadata("name")): _for_request(d)
            for d in (*self.live.items, *self.given.items)
            if d.kind == lookup.kind and lookup.name in ("", d.metadata("name"))
            if lookup.namespace in ("", d.metadata("namespace"))
            if all(d.metadata("labels", key) == value for key, value in lookup.labels.items())
        }
        return list(matches.values())


def _for_request(document: Document) -> Json:
    """Less `managedFields`, which are large and never read."""
    metadata = document.body.get("metadata")
    fields = metadata.items() if isinstance(metadata, dict) else ()
    return document.body | {"metadata": {k: v for k, v in fields if k != "managedFields"}}


def _composed_twice(results: list[Reconciled]) -> Iterator[Problem]:
    makers: dict[tuple[Kind, str, str], list[At]] = defaultdict(list)
    for each in results:
        for body in each.result.resources.values():
            makers[identity(body)].append(each.xr.at)
    for (kind, name, _), xrs in makers.items():
        for at in xrs[1:]:
            message = f"it makes the {kind.kind} {name}, and so does {xrs[0].object}"
            yield (at / "metadata" / "name").error(Reason.NAME_COLLISION, message, "rename one")
