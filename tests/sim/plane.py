"""A control plane with one XR, which does to a response what Crossplane does."""

from copy import deepcopy

from tests.sim.clouds import provider_of
from tests.sim.paths import get, put
from tests.sim.wire import Reply, converse, in_process, request_for

KEY = "crossplane.io/composition-resource-name"
# What the API server and providers add to a spec, and we must not come to own.
DEFAULTS = {"Object": {"managementPolicies": ["*"], "readiness": {"policy": "SuccessfulCreate"}}}


def identity(body):
    return (
        body["apiVersion"],
        body["kind"],
        get(body, "metadata.namespace"),
        get(body, "metadata.name"),
    )


class Plane:
    def __init__(self, *objects, xr=None, call=None):
        self.given = {f"{o['kind']}/{o['metadata']['name']}": deepcopy(o) for o in objects}
        clusters = (name for name in self.given if name.startswith("InferenceCluster/"))
        self.xr = self.given[xr or next(clusters, None) or next(iter(self.given))]
        self.call = call or in_process()
        self.settings = {}
        self.composed = {}
        self.dying = []
        self.out_of_stock = set()
        self.reply = self.request = None

    def set(self, path, value, name=None):
        put(self.given[name] if name else self.xr, path, deepcopy(value))

    def restart(self):
        self.call = in_process()

    def reconcile(self, **options):
        self.request = request_for(self.xr, self.composed, self.settings)
        world = [*self.given.values(), *self.composed.values(), *self.dying]
        self.reply = reply = Reply(converse(self.call, self.request, world, **options))
        if not reply.fatal:
            for key in sorted(self.composed.keys() - reply.resources.keys()):
                dropped = self.composed.pop(key)
                self.dying.append(
                    put(dropped, "metadata.deletionTimestamp", "2026-01-01T00:00:00Z")
                )
            for key, body in reply.resources.items():
                self._apply(key, deepcopy(body))
            self.xr["status"] = deepcopy(reply.status)
        return reply

    def _apply(self, key, body):
        if not body["kind"].endswith("Usage"):
            assert identity(body) not in map(identity, self.dying), f"{key} reuses a dying name"
        if old := self.composed.get(key):
            assert identity(old) == identity(body), f"{key} was renamed"
            for path in _frozen(body):
                assert get(old, path) == get(body, path), f"{key}: {path} cannot be edited"
            body |= {"status": old["status"]} if "status" in old else {}
        put(body, f"metadata.annotations[{KEY}]", key)
        put(body, "metadata.labels[crossplane.io/composite]", self.xr["metadata"]["name"])
        body["spec"] = DEFAULTS.get(body["kind"], {}) | body["spec"]
        self.composed[key] = body

    def provide(self, *, delete=True):
        """One pass of every provider."""
        if delete:
            self.dying.clear()
        for key, body in self.composed.items():
            if "forProvider" not in body["spec"]:
                continue
            if key in self.out_of_stock:
                self.fail(key, "the zone is out of GPUs", ready=False)
                continue
            if provider := provider_of(body):
                provider.reconcile(body)
            if body["kind"] == "LaunchTemplate":
                put(body, "status.atProvider.latestVersion", 1)
            conditions = [{"type": kind, "status": "True"} for kind in ("Ready", "Synced")]
            put(body, "status.conditions", conditions)

    def fail(self, key, message, *, ready):
        failed = {"type": "Synced", "status": "False", "message": message}
        put(
            self.composed[key],
            "status.conditions",
            [{"type": "Ready", "status": str(ready)}, failed],
        )

    def settle(self, *, delete=True):
        """Run until a round changes nothing."""
        for _ in range(12):
            before = deepcopy((self.composed, self.dying, self.xr))
            self.reconcile()
            self.provide(delete=delete)
            if before == (self.composed, self.dying, self.xr):
                return self.reply
        raise AssertionError("it never settles")

    @property
    def pools(self):
        return {key: body for key, body in self.composed.items() if provider_of(body)}

    def nodes(self, key):
        return provider_of(self.composed[key]).nodes(self.composed[key])

    def autoscale(self, key, nodes):
        provider_of(self.composed[key]).resize(self.composed[key], nodes)

    def status_of(self, pool):
        return get(self.xr, f"status.schedulablePools[{pool}]")


def _frozen(body):
    if provider := provider_of(body):
        return [provider.name, *(f"spec.forProvider.{path}" for path in provider.frozen)]
    inner = "spec.forProvider.manifest." if body["kind"] == "Object" else ""
    return [f"{inner}spec"] if get(body, f"{inner}kind").startswith("ResourceClaim") else []
