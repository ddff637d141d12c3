"""The controller that all six cloud providers share, as upjet and crossplane-runtime write it.

Every operation runs in the background, and nothing else happens to a resource until it ends: not
even its deletion. Otherwise the cloud is read every ten minutes, and when the resource is edited.
"""

from copy import deepcopy
from dataclasses import dataclass

from tests.sim import conditions
from tests.sim.clouds import EXTERNAL_NAME, RefusedError, provider_of
from tests.sim.conditions import allowed, is_dying, key_of, mark
from tests.sim.machines import RealPool
from tests.sim.paths import get, put
from tests.sim.store import identity

UPDATE_SECONDS, DELETE_SECONDS, RETRY_SECONDS = 30, 120, 60
REFUSAL = "the zone is out of GPUs"
_POLL_ANNOTATION = "metadata.annotations[crossplane.io/poll-interval]"
_REPLACE = "refuse to update the external resource because the update requires replacing it"


@dataclass
class Memory:
    """What the provider's process knows of one resource. A restart loses it."""

    real: RealPool | None = None
    operation: str = ""
    started: int = 0
    seen: str = ""
    due: int = 0
    refusals: int = 0


class Upjet:
    def __init__(self, machines, store):
        self.machines, self.store = machines, store
        self.memories = {}
        self.refused = set()
        """The keys and machines whose creation the cloud refuses outright."""
        self.cluster_zones = 3
        self.labelled_cluster = True
        """Whether a selector finds the cluster. If so, it is the one that `clouds` names."""
        self.errors_are_seen = True
        """Whether a late creation error lasts long enough for the function to be called."""

    @property
    def busy(self):
        return any(memory.operation for memory in self.memories.values())

    def adopt(self, body):
        """Make the real pool of a resource that was loaded from a file, as its status has it."""
        provider = provider_of(body)
        if (size := provider.reported_size(body)) is not None:
            real = self._make(body, size, provider.wanted_bounds(body["spec"], None))
            real.nodes, real.state = real.target, "running"
            real.id = get(body, "status.atProvider.id") or real.id
            self.memories[identity(body)] = Memory(real)

    def run(self, body, *, may_finish_deleting):
        """One look at one pool's resource, if it is due. Returns whether the resource is gone."""
        memory, now = self.memories.setdefault(identity(body), Memory()), self.machines.now
        edited = memory.seen != conditions.desired_state(body)
        memory.seen = conditions.desired_state(body)
        if memory.operation == "delete":
            return may_finish_deleting and self._finish_deleting(memory)
        if memory.operation and self._is_waiting(body, memory):
            return False
        if not (edited or now >= memory.due) or not allowed(body):
            return False
        poll = provider_of(body).honours_poll_annotation and get(body, _POLL_ANNOTATION)
        memory.due = now + (int(poll.removesuffix("s")) if poll else conditions.POLL_SECONDS)
        try:
            gone = self._reconcile(body, memory)
        except RefusedError as error:
            self._fail(body, memory, str(error))
            return False
        if gone:
            memory.due = now
        return gone and may_finish_deleting

    def _is_waiting(self, body, memory):
        """Whether the running operation, or the error that it ends in, is all there is to show."""
        provider, real, now = provider_of(body), memory.real, self.machines.now
        full, elapsed = real.nodes >= real.target, now - memory.started
        creating = memory.operation == "create"
        limit = provider.stock_out_seconds if creating else UPDATE_SECONDS
        if elapsed < (UPDATE_SECONDS if full else limit):
            mark(body, now, "Synced", True)
            return True
        memory.operation, memory.due = "", now
        if creating:
            real.state = "running" if full else "failed"
            real.seeking = full or provider.keeps_trying
            if not full and self.errors_are_seen:
                self._fail(body, memory, f"async create failed: {provider.stock_out}")
                memory.due = now + 1
                return True
        return False

    def _reconcile(self, body, memory):
        provider, now = provider_of(body), self.machines.now
        fields = body["spec"]["forProvider"]
        if provider.cluster_path not in fields:
            if not self.labelled_cluster:
                mark(body, now, "Synced", False, "cannot resolve references: no resources matched")
                memory.due = now + RETRY_SECONDS
                return is_dying(body)
            name = provider.cluster.get("clusterName") or provider.cluster["clusterId"]
            self.store.edit(body, f"forProvider.{provider.cluster_path}", name)
        memory.real = real = self._find(body, memory)
        if is_dying(body):
            return self._delete(body, memory)
        if real:
            self._observe(body, memory)
        elif "Create" in allowed(body):
            self._create(body, memory)
        return False

    def _find(self, body, memory):
        provider, pools = provider_of(body), self.machines.pools
        if not provider.chooses_id:
            return next((real for real in pools if real.name == get(body, provider.name)), None)
        known = (memory.real and memory.real.id) or get(body, EXTERNAL_NAME)
        if provider.reads_id_from_status:
            known = known or get(body, "status.atProvider.id")
        return next((real for real in pools if real.id == known), None)

    def _make(self, body, size, bounds):
        provider, fields = provider_of(body), body["spec"]["forProvider"]
        zones = provider.zone_count(fields, self.cluster_zones)
        return self.machines.create(
            name=get(body, provider.name),
            key=key_of(body),
            cluster=fields.get(provider.cluster_path, "prod"),
            machine=provider.machine(fields),
            settings=_settings(body),
            zones=zones,
            target=size * zones,
            bounds=bounds,
        )

    def _create(self, body, memory):
        provider, spec, now = provider_of(body), body["spec"], self.machines.now
        mark(body, now, "Ready", False)
        if self.refused & {key_of(body), provider.machine(spec["forProvider"])}:
            memory.refusals += 1
            self._fail(body, memory, REFUSAL)
            if memory.refusals == 2:  # Synced is true again while a try runs.
                mark(body, now, "Synced", True)
            return
        size, bounds = provider.wanted_size(spec, None), provider.wanted_bounds(spec, None)
        provider.check_update(None, size, bounds)
        memory.real = self._make(body, size, bounds)
        memory.operation, memory.started = "create", now
        mark(body, now, "Synced", True)

    def _observe(self, body, memory):
        """A pool that exists is Ready, and one that matches its spec has its error erased."""
        provider, real, now = provider_of(body), memory.real, self.machines.now
        if real.state == "creating" and real.nodes >= real.target:
            real.state = "running"
        # The difference is worked out before late initialization.
        spec, settings = body["spec"], _settings(body)
        size, bounds = provider.wanted_size(spec, real), provider.wanted_bounds(spec, real)
        if size == real.target // real.zones:
            size = None
        put(body, "status.atProvider", provider.at_provider(real))
        mark(body, now, "Ready", True)
        if "LateInitialize" in allowed(body):
            for path, value in provider.late_initialized(real).items():
                if get(spec["forProvider"], path) is None:
                    self.store.edit(body, f"forProvider.{path}", value)
        differs = size is not None or (bounds, settings) != (real.bounds, real.settings)
        if differs and "Update" in allowed(body):
            self._update(body, memory, size, bounds, settings)
        else:
            mark(body, now, "LastAsyncOperation", True)
        mark(body, now, "Synced", True)

    def _update(self, body, memory, size, bounds, settings):
        provider, real = provider_of(body), memory.real

        def edited(paths):
            return any(get(settings, path) != get(real.settings, path) for path in paths)

        if edited(provider.frozen):
            raise RefusedError(_REPLACE)
        provider.check_update(real, real.target if size is None else size, bounds)
        if edited(provider.rebuilding):
            self.machines.lose("rebuilt", real, real.nodes)
        real.settings, real.bounds = settings, bounds
        if size is not None:
            self.machines.resize(real, size * real.zones, by_provider=True)
        memory.operation, memory.started = "update", self.machines.now

    def _delete(self, body, memory):
        if not (memory.real and "Delete" in allowed(body)):
            return True
        put(body, "status.atProvider", provider_of(body).at_provider(memory.real))
        if memory.real.state != "deleting":
            self.machines.lose("deleted", memory.real, 0)
        memory.real.state = "deleting"
        memory.operation, memory.started = "delete", self.machines.now
        return False

    def _finish_deleting(self, memory):
        if self.machines.now - memory.started < DELETE_SECONDS:
            return False
        self.machines.pools.remove(memory.real)
        return True

    def _fail(self, body, memory, message):
        for kind in ("LastAsyncOperation", "Synced"):
            mark(body, self.machines.now, kind, False, message)
        memory.due = self.machines.now + RETRY_SECONDS


def _settings(body):
    provider, fields = provider_of(body), deepcopy(body["spec"]["forProvider"])
    sizes = {path.partition(".")[0] for path in (provider.size, *provider.bounds)}
    ignored = {"initialNodeCount", f"{provider.cluster_path}Selector", *sizes}
    if get(fields, provider.taints) == []:
        put(fields, provider.taints, None)
    return {name: value for name, value in fields.items() if name not in ignored}
