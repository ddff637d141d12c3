"""Server-side apply, with two owners: Crossplane, and everybody else.

An apply removes a field that it used to send only if nobody else owns that field too. A provider
comes to own what it late-initializes, and a user what they edit by hand.
"""

import marshal
from collections import defaultdict
from copy import deepcopy

from tests.sim.paths import get

SPEC_DEFAULTS = {"Object": {"readiness": {"policy": "SuccessfulCreate"}}}


def identity(body):
    metadata = body["metadata"]
    return body["apiVersion"], body["kind"], metadata.get("namespace"), metadata.get("name")


def _fields(value, path=()):
    """A list is one field, as it is in the providers' CRDs."""
    if isinstance(value, dict) and value:
        return {p: v for k, inner in value.items() for p, v in _fields(inner, (*path, k)).items()}
    return {path: value}


def _applied_fields(body):
    metadata = {k: v for k, v in body["metadata"].items() if k in ("labels", "annotations")}
    fields = _fields({"metadata": metadata, "spec": body.get("spec", {})})
    return {path: value for path, value in fields.items() if path[1:]}


def _write(body, path, value):
    for step in path[:-1]:
        body = body.setdefault(step, {})
    before, body[path[-1]] = body.get(path[-1]), deepcopy(value)
    return before != value


def _remove(body, path):
    if path[1:] and isinstance(inner := body.get(path[0]), dict):
        _remove(inner, path[1:])
        if inner:
            return
    body.pop(path[0], None)


class Store:
    def __init__(self):
        self._applied = {}
        self._unchanged = {}
        self._foreign = defaultdict(set)

    def apply(self, stored, wanted):
        """Edit `stored` in place."""
        name = identity(wanted)
        if self._unchanged.get(name) == marshal.dumps((stored.get("spec"), wanted), 2):
            return
        fields = _applied_fields(wanted)
        if name not in self._applied:  # It was loaded from a file.
            self._applied[name] = _applied_fields(stored)
        before, foreign = deepcopy(stored.get("spec")), self._foreign[name]
        for path in self._applied[name].keys() - fields.keys() - foreign:
            _remove(stored, path)
        foreign -= {path for path, value in fields.items() if _write(stored, path, value)}
        self._applied[name] = fields
        if "forProvider" in stored["spec"]:
            defaults = {"managementPolicies": ["*"], **SPEC_DEFAULTS.get(stored["kind"], {})}
            stored["spec"] = deepcopy(defaults) | stored["spec"]
        if stored["spec"] != before:
            self._bump(stored)
        self._unchanged[name] = marshal.dumps((stored["spec"], wanted), 2)

    def edit(self, stored, path, value):
        """Write a field of the spec, by its dotted path, as a provider or a user does."""
        fields = _fields(value, ("spec", *path.split(".")))
        if changed := {path for path, leaf in fields.items() if _write(stored, path, leaf)}:
            self._foreign[identity(stored)] |= changed
            self._bump(stored)

    def forget(self, body):
        self._applied.pop(identity(body), None)
        self._foreign.pop(identity(body), None)

    @staticmethod
    def _bump(stored):
        stored["metadata"]["generation"] = (get(stored, "metadata.generation") or 0) + 1
