"""Random edits, stock-outs, restarts and restores on every cloud, judged by `audit`."""

import os
from copy import deepcopy

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.lifecycle.audit import Audit
from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import get
from tests.sim.plane import Plane

NAMES = st.sampled_from(["a", "b"])
MACHINES = st.sampled_from([0, 1])
POLICIES = st.sampled_from([None, None, "Protect", "Orphan", "Delete"])
MINUTES = st.sampled_from([0, 0.5, 1, 3, 11, 45])
RUNS = int(os.environ.get("GPUPOOLS_RUNS", "6"))


class DayTwo(RuleBasedStateMachine):
    """Each rule makes one change, and then lets Crossplane reconcile and some time pass."""

    def __init__(self, provider):
        super().__init__()
        self.provider = provider
        pools = [pool(provider, "a", nodeCount=2), pool(provider, "b", maxNodeCount=6)]
        pools[1]["replacement"] = {"policy": "CreateFirst"}
        self.plane = Plane(*fleet(provider, *pools))
        self.interruption = {}
        self.classes = deepcopy(self.plane.given)
        self.audit = Audit(self.plane, provider)

    @initialize(policy=POLICIES, errors_are_seen=st.booleans(), spread=st.booleans())
    def start(self, policy, errors_are_seen, spread):
        self.plane.set("spec.deletionPolicy", policy)
        self.plane.providers.errors_are_seen = errors_are_seen
        if spread and self.provider.source == "GKE":
            self.plane.set("spec.nodePools[b].zones", ["us-central1-a", "us-central1-b"])
        self.go_on(5)

    def go_on(self, minutes, **options):
        self.audit.note_the_spec()
        options, self.interruption = self.interruption | options, {}
        reply = self.plane.reconcile(**options)
        assert not reply.fatal or reply.fatal.reason == "LookupsUnanswered"
        self.plane.wait(minutes)
        self.audit.check_that_status_shows_what_is_billed()

    def entry(self, name):
        """Of the pool that was first called this."""
        entries = self.plane.xr["spec"].get("nodePools", [])
        return next((entry for entry in entries if entry["name"].startswith(name)), {})

    def edit(self, name, minutes, **fields):
        entry = self.entry(name)
        entry |= fields
        for field in [field for field, value in entry.items() if value is None]:
            del entry[field]
        self.go_on(minutes)

    @rule(name=NAMES, class_name=st.sampled_from(["small", "large", "large", "lagre"]), t=MINUTES)
    def change_class(self, name, class_name, t):
        self.edit(name, t, className=class_name)

    @rule(name=NAMES, machine=MACHINES, count=st.sampled_from([1, 4]), t=MINUTES)
    def change_class_and_count(self, name, machine, count, t):
        self.edit(name, t, className=("small", "large")[machine], nodeCount=count)

    @rule(name=NAMES, count=st.sampled_from([1, 2, 4, "two"]), t=MINUTES)
    def resize(self, name, count, t):
        self.edit(name, t, nodeCount=count)

    @rule(name=NAMES, most=st.sampled_from([None, 4, 6, 8]), t=MINUTES)
    def change_maximum(self, name, most, t):
        self.edit(name, t, maxNodeCount=most)

    @rule(name=NAMES, policy=st.sampled_from(["Manual", "CreateFirst", "DeleteFirst"]), t=MINUTES)
    def change_replacement(self, name, policy, t):
        self.edit(name, t, replacement={"policy": policy})

    @rule(name=NAMES, t=MINUTES)
    def approve(self, name, t):
        status = self.plane.status_of(self.entry(name).get("name", name))
        approval = {"approve": token} if (token := get(status, "replacement.token")) else {}
        self.edit(name, t, replacement=self.entry(name).get("replacement", {}) | approval)

    @rule(name=NAMES, t=MINUTES)
    def rename(self, name, t):
        old = self.entry(name).get("name")
        if get(self.plane.status_of(old or name), "phase") == "Ready":
            self.entry(name).update(name=f"{name}x" if old == name else name, previousName=old)
        self.go_on(t)

    @rule(name=NAMES, t=MINUTES)
    def remove_or_add(self, name, t):
        entries = self.plane.xr["spec"].get("nodePools", [])
        others = [entry for entry in entries if entry is not self.entry(name)]
        added = [] if self.entry(name) else [pool(self.provider, self.audit.last_name(name))]
        self.plane.set("spec.nodePools", others + added or None)
        self.go_on(t)

    @rule(t=MINUTES)
    def lose_the_whole_field(self, t):
        self.plane.set("spec.nodePools", None)
        self.go_on(t)

    @rule(policy=POLICIES, confirmed=st.sampled_from([None, None, ["a", "ax"], ["b", "bx"]]))
    def change_deletion(self, policy, confirmed):
        self.plane.set("spec.deletionPolicy", policy)
        self.plane.set("spec.deletePools", confirmed)
        self.go_on(0)

    @rule(name=st.sampled_from(["small", "large"]), present=st.booleans(), t=MINUTES)
    def lose_or_restore_class(self, name, present, t):
        key = f"InferenceClass/{name}"
        self.plane.given[key] = deepcopy(self.classes[key])
        if not present:
            del self.plane.given[key]
        self.go_on(t)

    @rule(prefix=st.sampled_from(["inferenceclass/", "ours/"]))
    def lose_lookups(self, prefix):
        self.go_on(0, lose=[prefix])

    @rule(writes_status=st.booleans(), which=st.integers(0, 3))
    def interrupt_the_next_reconcile(self, writes_status, which):
        self.interruption = {
            "writes_status": writes_status,
            "unapplied": [*self.plane.pools][which:],
        }

    @rule(machine=MACHINES, stock=st.sampled_from([0, 1, 3, 100, "refused"]), t=MINUTES)
    def change_stock(self, machine, stock, t):
        machine = self.provider.machines[machine]
        self.plane.out_of_stock.discard(machine)
        if stock == "refused":
            self.plane.out_of_stock.add(machine)
        else:
            self.plane.machines.stock[machine] = stock
        self.go_on(t)

    @rule(index=st.integers(0, 3), nodes=st.sampled_from([1, 3, 6]), t=MINUTES)
    def autoscale(self, index, nodes, t):
        pools = [real for real in self.plane.machines.pools if self.audit.is_autoscaled(real)]
        if pools:
            self.plane.autoscale(pools[index % len(pools)].key, nodes)
        self.go_on(t)

    @rule(index=st.integers(0, 3), t=MINUTES)
    def preempt(self, index, t):
        if pools := [real for real in self.plane.machines.pools if real.state == "running"]:
            self.plane.preempt(pools[index % len(pools)].key, 0)
        self.go_on(t)

    @rule(t=MINUTES, broken=st.booleans())
    def break_or_mend_the_probe(self, t, broken):
        self.plane.workload.reachable = not broken
        self.go_on(t)

    @rule(what=st.sampled_from(["restart", "restart_providers", "lose_references", "restore"]))
    def disturb(self, what):
        if what in ("restart_providers", "restore") and self.audit.has_an_unsaved_id():
            return  # No function can save a pool whose id the provider has told nobody.
        if what == "restore" and self.audit.has_orphans():
            return  # Only status remembers those.
        getattr(self.plane, what)()
        self.go_on(0)

    def teardown(self):
        """However it was left it settles and, with all mended, on just what the spec asks for."""
        plane, spec = self.plane, self.plane.xr["spec"]
        self.audit.note_the_spec()
        plane.settle()
        self.audit.check_that_status_shows_what_is_billed()
        plane.out_of_stock.clear()
        plane.machines.stock.clear()
        plane.workload.reachable = True
        plane.given |= {k: v for k, v in self.classes.items() if k.startswith("InferenceClass/")}
        fresh = [pool(self.provider, "c", "large", nodeCount=3)]
        for confirmed in (None, ["a", "ax", "b", "bx"]):
            spec["nodePools"] = fresh
            plane.set("spec.deletePools", confirmed)
            self.go_on(0)
        assert plane.settle().settled
        managed = [real for real in plane.machines.pools if real.key in plane.pools]
        assert [(real.machine, real.nodes) for real in managed] == [(self.provider.machines[1], 3)]
        assert (plane.detached, plane.probes) == ([], {})
        self.audit.check_that_status_shows_what_is_billed()


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda provider: provider.source)
def test_no_node_is_lost_unasked_nothing_is_billed_unseen_and_every_run_settles(provider):
    quick = settings(max_examples=RUNS, stateful_step_count=25)
    run_state_machine_as_test(lambda: DayTwo(provider), settings=quick)
