"""Find what the objects given to `explain` need from a node."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from function.api.devices import ClaimSpec
from function.api.kubernetes import DeviceClaim, PodSpec
from function.api.parse import parse
from function.cli.documents import Document, Documents, dig
from function.core import names
from function.core.objects import Json
from function.core.problems import At, Problem, Reason, listed, nearest
from function.dra.by_name import has_policy
from function.dra.claims import check_claim, fit_claim
from function.dra.dialects import DIALECTS
from function.dra.matching import Budget
from function.dra.native import Library, fit_native
from function.dra.node import Node
from function.dra.objects import SHARED_CLAIM, TEMPLATE
from function.dra.reach import check_reach
from function.dra.sites import Site

_TEMPLATED = ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job")
_POD_PATHS = {
    "Pod": "spec",
    "CronJob": "spec.jobTemplate.spec.template.spec",
    **dict.fromkeys(_TEMPLATED, "spec.template.spec"),
}
_CLAIM_PATHS = {TEMPLATE.kind: "spec.spec.devices", SHARED_CLAIM.kind: "spec.devices"}
_BY_NAME_DOMAINS = {names.DOMAIN, *(dialect.webhook_domain for dialect in DIALECTS.values())}


@dataclass(frozen=True, slots=True)
class Place:
    name: str
    node: Node
    objects: list[Json]
    """The DeviceClasses, templates and claims that exist there."""
    site: Site | None = None


@dataclass(frozen=True, slots=True)
class Need:
    """Devices that must all come from one node."""

    at: At
    judge: Callable[[Place], list[Problem]]


def needs_of(asked: Documents) -> tuple[list[Need], list[Problem]]:
    needs: list[Need] = []
    problems: list[Problem] = []
    for document in asked.items:
        kind, name = document.kind.kind, document.at.object
        if kind in _POD_PATHS:
            at = At(name, _POD_PATHS[kind])
            pod, found = parse(PodSpec, _field(document.body, at), at)
            namespace = document.metadata("namespace") or "default"
            if pod and any(_claim_names(pod, at)):
                needs.append(Need(at, partial(_judge_pod, pod, namespace, at)))
            problems += found
        elif kind in _CLAIM_PATHS:
            at = At(name, _CLAIM_PATHS[kind])
            needs.append(Need(at, partial(_judge_claims, [document.body], at)))
        elif kind == "ModelDeployment":
            for at, devices in _members(document):
                spec, found = parse(ClaimSpec, {"name": "member", "devices": devices}, at)
                needs += [Need(at, partial(_judge_member, spec, at))] if spec else []
                problems += found
    return needs, problems


def _field(body: Json, at: At) -> Any:
    return dig(body, *at.field.split("."))


def _members(document: Document) -> Iterator[tuple[At, Any]]:
    def entries(value: Any) -> list[Any]:
        return value if isinstance(value, list) else []

    for path in ("spec.template.spec.engines", "spec.engines"):
        at = At(document.at.object, path)
        for e, engine in enumerate(entries(_field(document.body, at))):
            for m, member in enumerate(entries(dig(engine, "members"))):
                if devices := dig(member, "nodeSelector", "devices"):
                    yield (at[dig(engine, "name") or e] / "members")[m] / "nodeSelector", devices


def _judge_member(spec: ClaimSpec, at: At, place: Place) -> list[Problem]:
    budget, class_name = Budget(), place.site.class_name if place.site else "node"
    refusals = list(check_claim(spec, at, budget))
    return refusals or fit_claim(spec, at, class_name, place.node, budget).problems


def _judge_claims(bodies: list[Json], at: At, place: Place) -> list[Problem]:
    claims, problems = [], []
    for body in bodies:
        where = At(f"{body['kind']}/{dig(body, 'metadata', 'name')}", _CLAIM_PATHS[body["kind"]])
        claim, found = parse(DeviceClaim, _field(body, where), where)
        claims += [(claim, where)] if claim else []
        problems += found
    return problems or fit_native(claims, Library(place.objects, place.node), at).problems


def _claim_names(pod: PodSpec, at: At) -> Iterator[tuple[str, str, At]]:
    """The kind and name of each claim that the pod would have, and where it asks for it."""
    for entry in pod.resource_claims:
        where = (at / "resourceClaims")[entry.name]
        if entry.resource_claim_name:
            yield SHARED_CLAIM.kind, entry.resource_claim_name, where
        else:
            yield TEMPLATE.kind, entry.resource_claim_template_name, where
    for container in pod.containers:
        for key, amount in container.resources.limits.items():
            domain, _, name = key.rpartition("/")
            if domain and domain in _BY_NAME_DOMAINS and str(amount) != "0":
                where = (at / "containers")[container.name] / "resources" / "limits" / key
                yield TEMPLATE.kind, f"{name}-{amount}", where


def _judge_pod(pod: PodSpec, namespace: str, at: At, place: Place) -> list[Problem]:
    bodies, problems = [], []
    for kind, name, where in _claim_names(pod, at):
        known = {
            str(dig(body, "metadata", "name")): body
            for body in place.objects
            if body.get("kind") == kind and dig(body, "metadata", "namespace") in (None, namespace)
        }
        if name in known:
            bodies.append(known[name])
        else:
            guess = nearest(name, known)
            fix = f"did you mean {guess}?" if guess else f"use one of: {listed(known) or 'none'}"
            message = f"the namespace {namespace} has no {kind} {name} here"
            problems.append(where.error(Reason.NO_MATCHING_DEVICE, message, fix))
    # Asking by name brings the placement and the tolerations with it.
    by_name = len(bodies) > len(pod.resource_claims)
    ours = any(
        key.startswith(f"{names.DOMAIN}/") for c in pod.containers for key in c.resources.limits
    )
    if by_name and ours and not has_policy(place.objects):
        message, fix = "nothing here turns its limits into a claim", "set spec.dra.requestByName"
        problems.append((at / "containers").error(Reason.PREREQUISITE, message, fix))
    reach = list(check_reach(pod, place.site, at, tolerates_all=by_name)) if place.site else []
    return problems or _judge_claims(bodies, at, place) + reach
