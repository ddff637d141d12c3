"""Crossplane's loop on every cloud, under random edits, lost lookups, failures and restarts."""

from copy import deepcopy

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import get
from tests.sim.plane import Plane

NAMES = st.sampled_from(["a", "b"])
LABEL = "metadata.labels[modelplane.ai/pool]"


class DayTwo(RuleBasedStateMachine):
    """Each rule makes one change, and then Crossplane reconciles. The plane itself refuses any
    edit to a field that cannot be edited, and any reuse of a dying name.
    """

    def __init__(self, provider):
        super().__init__()
        self.provider = provider
        pools = [pool(provider, "a"), pool(provider, "b", maxNodeCount=5)]
        pools[1]["replacement"] = {"policy": "CreateFirst"}
        self.plane = Plane(*fleet(provider, *pools))
        self.classes = deepcopy(self.plane.given)
        self.made_from = {}
        self.reconcile()
        self.plane.settle()

    def entry(self, name):
        return get(self.plane.xr, f"spec.nodePools[{name}]")

    def edit(self, name, field, value):
        if self.entry(name):
            self.plane.set(f"spec.nodePools[{name}].{field}", value)
        self.reconcile()

    @rule(name=NAMES, class_name=st.sampled_from(["small", "large", "large", "lagre"]))
    def change_class(self, name, class_name):
        self.edit(name, "className", class_name)

    @rule(name=NAMES, count=st.sampled_from([1, 2, 4, 9, "two"]))
    def resize(self, name, count):
        self.edit(name, "nodeCount", count)

    @rule(name=NAMES, most=st.sampled_from([None, 4, 5]))
    def change_maximum(self, name, most):
        self.edit(name, "maxNodeCount", most)

    @rule(name=NAMES, policy=st.sampled_from(["Manual", "CreateFirst", "DeleteFirst"]))
    def change_policy(self, name, policy):
        self.edit(name, "replacement.policy", policy)

    @rule(name=NAMES)
    def approve(self, name):
        self.edit(name, "replacement.approve", get(self.plane.status_of(name), "replacement.token"))

    @rule(name=NAMES)
    def remove_or_add(self, name):
        others = [
            entry for entry in self.plane.xr["spec"].get("nodePools", []) if entry["name"] != name
        ]
        added = [] if self.entry(name) else [pool(self.provider, name)]
        self.plane.set("spec.nodePools", others + added or None)
        self.reconcile()

    @rule(
        name=st.sampled_from(["small", "large"]), how=st.sampled_from(["delete", "break", "mend"])
    )
    def disturb_class(self, name, how):
        key = f"InferenceClass/{name}"
        self.plane.given[key] = deepcopy(self.classes[key])
        if how == "delete":
            del self.plane.given[key]
        elif how == "break":
            self.plane.set("spec.devices[gpu].capacity.memory.value", "lots", key)
        self.reconcile()

    @rule(prefix=st.sampled_from(["inferenceclass/", "ours/"]))
    def lose_lookups(self, prefix):
        self.reconcile(lose=[prefix])

    @rule(name=NAMES, generation=st.integers(1, 3))
    def run_out_of_stock_or_recover(self, name, generation):
        self.plane.out_of_stock ^= {f"pool/{name}/{generation}"}

    @rule(delete=st.booleans(), times=st.integers(1, 2))
    def let_providers_work(self, delete, times):
        for _ in range(times):
            self.plane.provide(delete=delete)
            self.reconcile()

    @rule()
    def restart(self):
        self.plane.restart()
        self.reconcile()

    def reconcile(self, **options):
        before = deepcopy(self.plane.pools)
        reply = self.plane.reconcile(**options)
        assert not reply.fatal or reply.fatal.reason == "LookupsUnanswered"
        for key, body in self.plane.pools.items():
            if key not in before:
                self.made_from[key] = self.entry(get(body, LABEL))["className"]
        for key in before.keys() - self.plane.pools.keys():
            assert self.may_vanish(key, before), key
        for name in "ab":
            assert sum(get(body, LABEL) == name for body in self.plane.pools.values()) <= 2

    def may_vanish(self, key, before):
        name = get(before[key], LABEL)
        if not (entry := self.entry(name)):
            return True
        if (
            entry["className"] == "lagre"
            or f"InferenceClass/{entry['className']}" not in self.plane.given
        ):
            return False
        if (
            get(entry, "replacement.policy") == "DeleteFirst"
            and self.made_from[key] != entry["className"]
        ):
            return True
        others = [
            other for other, body in before.items() if other != key and get(body, LABEL) == name
        ]
        if not others:
            return False
        if list(before).index(others[0]) < list(before).index(key):  # An abandoned successor.
            return self.made_from[key] != entry["className"]
        conditions = get(before[others[0]], "status.conditions") or [{"status": "False"}]
        healthy = all(condition["status"] == "True" for condition in conditions)
        return healthy and self.provider.nodes(before[others[0]]) > 0

    def teardown(self):
        """However it was left it settles and, with all mended, on just what the spec asks for."""
        plane = self.plane
        plane.settle()
        plane.out_of_stock.clear()
        plane.given |= {k: v for k, v in self.classes.items() if k.startswith("InferenceClass/")}
        for entry in plane.xr["spec"].get("nodePools", []):
            entry |= {
                "className": "large",
                "nodeCount": 1,
                "replacement": {"policy": "CreateFirst"},
            }
        assert plane.settle().ready
        wanted = sorted(entry["name"] for entry in plane.xr["spec"].get("nodePools", []))
        assert sorted(get(body, LABEL) for body in plane.pools.values()) == wanted
        assert all(
            self.provider.machines[1].split("/")[0] in str(b["spec"]) for b in plane.pools.values()
        )


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda provider: provider.source)
def test_no_pool_vanishes_and_every_run_settles(provider):
    quick = settings(max_examples=10, stateful_step_count=30)
    run_state_machine_as_test(lambda: DayTwo(provider), settings=quick)
