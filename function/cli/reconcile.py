"""Play Crossplane's part for the XRs in some files: call, fetch what is asked for, call again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from function import limits, names
from function.answer import answer
from function.cli.documents import Document, Documents
from function.plan import Json, Kind, Lookup, Plan, identity
from function.problems import At, Problem, Reason
from function.wire.caller import call


@dataclass(frozen=True, slots=True)
class Reconciled:
    xr: Document
    observed: dict[str, Json]
    plan: Plan


@dataclass
class World:
    """The manifests that are about to be applied, over the objects that exist."""

    given: Documents
    live: Documents = field(default_factory=Documents)
    namespace: str | None = None

    def reconcile(self) -> list[Reconciled]:
        return [self._reconcile(xr) for xr in self.given.composites]

    def problems(self, results: list[Reconciled]) -> list[Problem]:
        found = [*self.given.problems, *self.live.problems, *_composed_twice(results)]
        if not (results or found):
            message = "they hold no InferenceClass, InferenceCluster or CapacityReservation"
            report = At("PATH").warning if self.given.items else At("PATH").error
            found.append(report(Reason.EMPTY_REQUEST, message, "check the paths"))
        return found + [problem for result in results for problem in result.plan.problems]

    def place(self, problem: Problem) -> str:
        return self.given.place(problem) or self.live.place(problem)

    def _reconcile(self, xr: Document) -> Reconciled:
        observed = dict(self._composed_by(xr))
        stored = next((d for d in self.live.items if d.at == xr.at), xr)
        body = _for_request(xr) | {"status": stored.body.get("status")}
        settings = {"namespace": self.namespace} if self.namespace else {}
        found: dict[str, list[Json]] = {}
        for _ in range(limits.CALLS_PER_RECONCILE):
            plan, _ = answer(call(body, observed, found, settings))
            if plan.fatal or not plan.unanswered:
                break
            found = {key: self._fetch(lookup) for key, lookup in plan.lookups.items()}
        return Reconciled(xr, observed, plan)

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
    for result in results:
        for body in result.plan.resources.values():
            makers[identity(body)].append(result.xr.at)
    for (kind, name, _), xrs in makers.items():
        for at in xrs[1:]:
            message = f"it makes the {kind.kind} {name}, and so does {xrs[0].object}"
            yield (at / "metadata" / "name").error(Reason.NAME_COLLISION, message, "rename one")
