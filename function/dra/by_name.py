"""Admission policies that turn `limits: {modelplane.ai/<DeviceClass>: N}` into a claim.

What is on offer is written into the policies. Taking the templates as parameters would run a
policy once for each of them, and the API server loses sight of new parameters when a policy is
deleted and made again.
"""

from collections.abc import Sequence

from function.core import names
from function.core.objects import Json, Kind
from function.core.problems import At, Problem, Reason, listed, one_line
from function.dra import by_name_cel as cel
from function.dra.features import ADMISSION_POLICY, Features
from function.dra.publication import Listing
from function.dra.sites import pool_labels_of, tolerations
from function.selectors.literal import cel_string

NAME = "gpupools-request-by-name"
NAME_LIMIT = 63
EXPRESSION_LIMIT = 100_000
SYSTEM_NAMESPACES = ["kube-node-lease", "kube-public", "kube-system"]
KINDS = [
    f"{verb}AdmissionPolicy{part}"
    for verb in ("Mutating", "Validating")
    for part in ("", "Binding")
]
_GROUP = "admissionregistration.k8s.io"


def resource_name(listing: Listing) -> str | None:
    """What a container puts in its limits, if this offer can be asked for so."""
    offer = listing.offer
    if not (offer.device_class and offer.dialect) or len(offer.name) > NAME_LIMIT:
        return None
    return f"{offer.dialect.webhook_domain or names.DOMAIN}/{offer.name}"


def has_policy(manifests: Sequence[Json]) -> bool:
    return any(manifest.get("kind") == KINDS[0] for manifest in manifests)


def served(listings: Sequence[Listing], at: At) -> tuple[list[Listing], list[Problem]]:
    """The offers that our policies serve, and why the others are left out."""
    ours, problems = [], []
    for listing in listings:
        name, offer = resource_name(listing), listing.offer
        if name and name.startswith(f"{names.DOMAIN}/"):
            ours.append(listing)
        elif name:
            message = f"the driver's own webhook serves {name.partition('/')[0]}/<DeviceClass>"
            problems.append(at.notice(Reason.NO_EFFECT, message, "ask for those under that name"))
        elif offer.device_class:
            message = f"{offer.name} is over {NAME_LIMIT} characters, too long for a resource name"
            problems.append(at.warning(Reason.LIMIT_EXCEEDED, message, "shorten the class's name"))
    return ours, problems


def policies(
    listings: Sequence[Listing], namespaces: Sequence[str], features: Features
) -> list[Json] | None:
    """None if the offers are too many for an expression to list."""
    tables = _tables(listings, namespaces)
    if max(map(len, tables.values())) > EXPRESSION_LIMIT:
        return None
    beta = not features.has_defaults and (features.version or ADMISSION_POLICY in features.gates)
    mutating = f"{_GROUP}/{'v1beta1' if beta else 'v1'}"
    mutate = _policy(tables | cel.JUDGE | cel.REWRITE, [_rule("", ["pods"], ["CREATE"])]) | {
        "reinvocationPolicy": "IfNeeded",
        "mutations": [{"patchType": "JSONPatch", "jsonPatch": {"expression": cel.PATCH}}],
    }
    rules = [
        _rule("", ["pods"], ["CREATE"]),
        _rule("apps", ["daemonsets", "deployments", "statefulsets"], ["CREATE", "UPDATE"]),
        _rule("batch", ["cronjobs", "jobs"], ["CREATE", "UPDATE"]),
    ]
    validate = _policy(tables | cel.JUDGE, rules) | {"validations": cel.VALIDATIONS}
    deny = {"policyName": NAME, "validationActions": ["Deny"]}
    versions = [mutating] * 2 + [f"{_GROUP}/v1"] * 2
    specs = [mutate, {"policyName": NAME}, validate, deny]
    return [
        Kind(version, kind).named(NAME, spec=spec)
        for version, kind, spec in zip(versions, KINDS, specs, strict=True)
    ]


def _rule(group: str, resources: list[str], operations: list[str]) -> Json:
    return {
        "apiGroups": [group],
        "apiVersions": ["v1"],
        "operations": operations,
        "resources": resources,
    }


def _policy(variables: dict[str, str], rules: list[Json]) -> Json:
    system = {"key": "kubernetes.io/metadata.name", "operator": "NotIn"}
    return {
        "failurePolicy": "Fail",
        "matchConstraints": {
            "namespaceSelector": {"matchExpressions": [system | {"values": SYSTEM_NAMESPACES}]},
            "resourceRules": rules,
        },
        "matchConditions": _named(cel.MATCH_CONDITIONS),
        "variables": _named(variables),
    }


def _named(expressions: dict[str, str]) -> list[Json]:
    return [{"name": name, "expression": text} for name, text in expressions.items()]


def _tables(listings: Sequence[Listing], namespaces: Sequence[str]) -> dict[str, str]:
    sites = [site for listing in listings for site in listing.sites]
    tolerated = [
        [toleration["key"], toleration["effect"], *pools]
        for toleration in tolerations(sites)
        for pools in [pool_labels_of(site for site in sites if toleration in tolerations([site]))]
    ]
    offers = {listing.offer.name: listing for listing in listings}
    tables: dict[str, object] = {
        "amounts": {name: sorted(item.offer.claims, key=int) for name, item in offers.items()},
        "poolsOf": {name: pool_labels_of(item.sites) for name, item in offers.items()},
        "unlendable": [name for name, item in offers.items() if not item.offer.lendable],
        "classes": one_line(listed(offers), 2000),
        "namespaces": namespaces,
        "taints": tolerated,
    }
    return {name: _literal(table) for name, table in tables.items()}


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(k)}: {_literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return cel_string(str(value))
