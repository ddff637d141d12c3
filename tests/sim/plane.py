"""A control plane with one XR, which does to a response what Crossplane does."""

import marshal
from copy import deepcopy

from tests.sim import conditions
from tests.sim.clouds import provider_of
from tests.sim.conditions import KEY, key_of, mark, timestamp
from tests.sim.machines import Machines
from tests.sim.paths import get, put
from tests.sim.store import Store, identity
from tests.sim.upjet import Upjet
from tests.sim.wire import Reply, converse, in_process, request_for
from tests.sim.workload import Workload

TICK_SECONDS = 30
COMPOSITE_LABEL = "metadata.labels[crossplane.io/composite]"


class Plane:
    def __init__(self, *objects, xr=None, call=None):
        self.given = {f"{o['kind']}/{o['metadata']['name']}": deepcopy(o) for o in objects}
        clusters = (name for name in self.given if name.startswith("InferenceCluster/"))
        self.xr = self.given[xr or next(clusters, None) or next(iter(self.given))]
        self.store, self.machines = Store(), Machines()
        self.providers = Upjet(self.machines, self.store)
        self.workload = Workload(self.machines)
        self.call = call or in_process(clock=self._clock)
        self.settings = {}
        self.composed = {}
        """By key: the objects that the XR refers to."""
        self.detached = []
        """Objects that it made, and no longer refers to."""
        self.dying = []
        self.out_of_stock = self.providers.refused
        self.events = []
        self.on_drop = lambda body: None
        self.reply = self.request = self._judged = None

    def __deepcopy__(self, memo):
        """A plane that goes on from here by itself, with a restarted function."""
        copy = memo[id(self)] = object.__new__(Plane)
        shared = {"call": None, "reply": self.reply, "request": self.request, "events": []}
        vars(copy).update(deepcopy(vars(self) | dict.fromkeys(shared), memo) | shared)
        copy.restart()
        return copy

    def _clock(self):
        return conditions.START + self.machines.now

    # What people do.

    def set(self, path, value, name=None):
        put(self.given[name] if name else self.xr, path, deepcopy(value))

    def restart(self):
        """Restart the function."""
        self.call, self._judged = in_process(clock=self._clock), None

    def restart_providers(self):
        self.providers.memories.clear()

    def lose_references(self):
        """As `kubectl replace` does."""
        self.detached += self.composed.values()
        self.composed = {}

    def restore(self):
        """As a restore from a backup does, which loses every status too."""
        self.lose_references()
        for body in (self.xr, *self.detached):
            body.pop("status", None)
        self.restart_providers()

    def delete_xr(self):
        """Returns whether that was allowed. No function runs for it."""
        if self._usages_of(self.xr):
            return False
        self.lose_references()
        while self.detached:
            self._delete(self.detached.pop())
        while self.dying:
            self.provide()
        return True

    # What clouds do.

    def real(self, key):
        (pool,) = (pool for pool in self.machines.pools if pool.key == key)
        return pool

    def nodes(self, key):
        """How many are really Ready."""
        return sum(pool.nodes for pool in self.machines.pools if pool.key == key)

    def autoscale(self, key, nodes):
        """Within the pool's bounds, and at once if there is stock. The provider is not told."""
        pool = self.real(key)
        least, most = pool.bounds or (1, nodes)
        least = min(least, pool.target)  # An autoscaler need not grow a pool to its minimum.
        self.machines.resize(pool, min(max(nodes, least), most), by_provider=False)
        self.machines.run()
        self.machines.set_nodes(pool, pool.billed)
        pool.booting.clear()

    def preempt(self, key, nodes):
        """Leave a pool so many nodes, with no stock for more. Its target stays as it was."""
        pool = self.real(key)
        self.machines.set_nodes(pool, nodes)
        self.machines.stock[pool.machine] = nodes

    def fail(self, key, message, *, ready):
        """Until the provider next looks."""
        mark(self.composed[key], self.machines.now, "Ready", ready)
        mark(self.composed[key], self.machines.now, "Synced", False, message)

    # What Crossplane does.

    def reconcile(self, unapplied=(), writes_status=True, **options):
        """Crossplane deletes, applies in any order, and then writes status. It may stop at any
        point, or read a stale cache next time, which for us is as if an apply had been lost.
        """
        self._judged = None if unapplied or not writes_status else self._state()
        self.request = request_for(self.xr, self.composed, self.settings)
        world = [*self.given.values(), *self.objects]
        self.reply = reply = Reply(converse(self.call, self.request, world, **options))
        self.events += reply.response.results
        if not reply.fatal:
            dropped = sorted(self.composed.keys() - reply.resources.keys())
            for body in [self.composed.pop(key) for key in dropped]:
                assert not self._usages_of(body), (
                    f"{key_of(body)} is in use, so the reconcile fails"
                )
                self.on_drop(body)
                self._delete(put(body, COMPOSITE_LABEL, None))
            for key, body in reply.resources.items():
                if key not in unapplied:
                    self._apply(key, body)
            if writes_status:
                self.xr["status"] = marshal.loads(marshal.dumps(reply.status))
        return reply

    def _usages_of(self, body):
        name = {"name": body["metadata"].get("name")}
        used = {"apiVersion": body["apiVersion"], "kind": body["kind"], "resourceRef": name}
        return [
            usage
            for usage in (*self.composed.values(), *self.detached)
            if usage["kind"].endswith("Usage") and usage["spec"]["of"] == used
        ]

    def _delete(self, body):
        body["metadata"].setdefault("deletionTimestamp", timestamp(self.machines.now))
        self.dying.append(body)

    def _apply(self, key, body):
        metadata, composite = body["metadata"], self.xr["metadata"]["name"]
        annotations = metadata.get("annotations", {}) | {KEY: key}
        labels = metadata.get("labels", {}) | {"crossplane.io/composite": composite}
        body = body | {"metadata": metadata | {"annotations": annotations, "labels": labels}}
        if key not in self.composed:
            self.composed[key] = self._find_or_create(key, body)
        stored = self.composed[key]
        assert identity(stored) == identity(body), f"{key} was renamed"
        assert _claim_spec(stored) in (None, _claim_spec(body)), f"{key}: a claim is immutable"
        self.store.apply(stored, body)

    def _find_or_create(self, key, body):
        for old in [old for old in self.dying if identity(old) == identity(body)]:
            assert body["kind"].endswith("Usage"), f"{key} reuses a dying name"
            self.dying.remove(old)
        for old in [old for old in self.detached if identity(old) == identity(body)]:
            self.detached.remove(old)
            return old
        self.store.forget(body)
        self.providers.memories.pop(identity(body), None)
        self.workload.forget(body)
        names = {k: v for k, v in body["metadata"].items() if k in ("name", "namespace")}
        metadata = names | {"creationTimestamp": timestamp(self.machines.now)}
        return {"apiVersion": body["apiVersion"], "kind": body["kind"], "metadata": metadata}

    # Time.

    def provide(self, *, delete=True):
        """One tick of the clouds and every provider. Without `delete`, no deletion ends."""
        self.machines.now += TICK_SECONDS
        self.machines.run()
        gone = [body for body in self.objects if self._provide(body, delete)]
        self.dying = [body for body in self.dying if not any(body is old for old in gone)]
        self.composed = {k: b for k, b in self.composed.items() if not any(b is g for g in gone)}
        for body in gone:
            self.providers.memories.pop(identity(body), None)

    def _provide(self, body, delete):
        if provider_of(body):
            return self.providers.run(body, may_finish_deleting=delete)
        if conditions.is_dying(body):
            return delete
        if "forProvider" not in body.get("spec", ()):
            return False
        if body["spec"]["forProvider"].get("manifest", {}).get("kind") == "DaemonSet":
            self.workload.run(body, self.xr["spec"]["cluster"]["source"])
        elif "status" not in body:
            for kind in ("Ready", "Synced"):
                mark(body, self.machines.now, kind, True)
            if body["kind"] == "LaunchTemplate":
                put(body, "status.atProvider.latestVersion", 1)
        return False

    def tick(self, *, delete=True):
        """Reconcile for as long as that changes something, then let the providers work."""
        before = self._judged
        for _ in range(8):
            if self._state() == self._judged:
                self.provide(delete=delete)
                return self._judged != before
            self.reconcile(prefetched=self.reply and self.reply.response.requirements)
        raise AssertionError("every reconcile changes something")

    def wait(self, minutes, **options):
        for _ in range(int(minutes * 60) // TICK_SECONDS):
            self.tick(**options)
        return self.reconcile()

    def settle(self, *, delete=True):
        """Run until no operation is under way, and a whole poll interval changes nothing."""
        quiet = 0
        for _ in range(8 * 3600 // TICK_SECONDS):
            changed = self.tick(delete=delete) or (delete and self.providers.busy)
            quiet = 0 if changed else quiet + TICK_SECONDS
            if quiet > conditions.POLL_SECONDS + TICK_SECONDS:
                judged = self._judged
                self.reconcile()  # The TTL passes.
                if self._state() == judged:
                    return self.reply
        raise AssertionError("it never settles")

    def _state(self):
        return marshal.dumps(
            (self.given, self.settings, self.composed, self.detached, self.dying), 2
        )

    # What can be seen.

    @property
    def objects(self):
        return [*self.composed.values(), *self.detached, *self.dying]

    @property
    def pools(self):
        return {key: body for key, body in self.composed.items() if provider_of(body)}

    @property
    def probes(self):
        inner = "spec.forProvider.manifest.kind"
        return {key: b for key, b in self.composed.items() if get(b, inner) == "DaemonSet"}

    @property
    def losses(self):
        return [(loss.how, loss.key) for loss in self.machines.losses]

    def status_of(self, pool):
        return get(self.xr, f"status.schedulablePools[{pool}]")


def _claim_spec(body):
    manifest = body.get("spec", {}).get("forProvider", {}).get("manifest", body)
    return manifest.get("spec") if manifest["kind"].startswith("ResourceClaim") else None
