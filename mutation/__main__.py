"""Run the lifecycle's tests against every mutant: python -m mutation [TEXT IN A MUTANT'S NAME...]

Each mutant runs in a fork of one pytest session, until a test fails. The tests that have killed
most in the same function go first. Those that equivalent.yaml shows to be harmless are not run.
With --quick, only mutants that no earlier run has killed are tried, against two of the clouds.
"""

import asyncio
import json
import os
import signal
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest
import yaml
from _pytest.runner import runtestprotocol

from mutation.infection import Infection
from mutation.mutants import load, mutants_of, parse
from mutation.replay import Replay

TARGETS = {
    "core.retention": (),
    "pools.rollout": (),
    "pools.situation": (),
    "pools.steps": (),
    "pools.record": (),
    "pools.probe": ("count_from", "is_needed"),
    "pools.observe": ("Existing",),
    **{
        f"clouds.{name}": ("report", "_live_zone_count", "_active_nodes")
        for name in ("gke", "eks", "aks", "nebius", "vultr", "civo")
    },
}
# The test of the table would notice any change to it, and the property test is too slow.
TESTS = ["tests/lifecycle", "tests/upgrade", "tests/test_reports.py", "tests/test_scenarios.py"]
LEFT_OUT = ["test_rollout_table", "test_day_two"]
QUICK = "--quick" in sys.argv
if QUICK:
    LEFT_OUT += [
        "AKS]",
        "Nebius]",
        "Vultr]",
        "Civo]",
        "test_scenarios",
        "test_upgrade",
        "no_policy_still",
    ]
EQUIVALENT = yaml.safe_load(Path(__file__).with_name("equivalent.yaml").read_text()) or {}
KILLERS = Path(".pytest_cache/mutation-killers.json")
WORKERS, SECONDS_FOR_A_TEST = 2, 30


class Mutate:
    """A pytest plugin that replaces the loop over the tests."""

    def __init__(self, wanted):
        self.trees = {m: parse(m) for m in (import_module(f"function.{n}") for n in TARGETS)}
        self.mutants = [
            mutant
            for (module, tree), only in zip(self.trees.items(), TARGETS.values(), strict=True)
            for mutant in mutants_of(module, tree, only)
            if not wanted or any(text in mutant.name for text in wanted)
        ]
        self.equivalent = [mutant for mutant in self.mutants if mutant.name in EQUIVALENT]
        self.mutants = [mutant for mutant in self.mutants if mutant.name not in EQUIVALENT]
        self.killers = json.loads(KILLERS.read_text()) if KILLERS.exists() else {}
        if QUICK:
            self.mutants = [mutant for mutant in self.mutants if mutant.name not in self.killers]
        self.items, self.survivors, self.infection = [], [], Infection(self.mutants)
        self.replay = Replay(self.infection)

    def pytest_runtestloop(self, session):
        self.items = session.items
        for module, tree in self.trees.items():
            self.infection.watch(module, tree)
        for item in self.items:
            self.replay.start(item)
            assert passes(item), f"{item.nodeid} fails with no mutant"
            self.replay.stop(item)
        for module, tree in self.trees.items():
            load(module, tree, {})
        running, waiting = {}, self.mutants[::-1]
        while running or waiting:
            while waiting and len(running) < WORKERS:
                mutant = waiting.pop()
                pid, pipe = self._fork(mutant)
                running[pid] = mutant, pipe
            mutant, pipe = running.pop(os.wait()[0])
            with os.fdopen(pipe) as tried:
                self._record(mutant, tried.read().splitlines()[-1])
        return True

    def _fork(self, mutant):
        """The child writes the number of each test that it starts, and "survived" if all pass."""
        ordered, (reading, writing) = self._likeliest_first(mutant), os.pipe()
        if pid := os.fork():
            os.close(writing)
            return pid, reading
        try:
            import_module("tests.sim.wire")._LOOP = asyncio.new_event_loop()
            load(mutant.module, self.trees[mutant.module], {id(mutant.original): mutant.faulty})
            for number, item in ordered:
                os.write(writing, b"%d\n" % number)
                signal.alarm(SECONDS_FOR_A_TEST)  # A mutant that never ends is killed too.
                if self.replay.could_kill(item, mutant) and not passes(item):
                    os._exit(0)
            os.write(writing, b"survived\n")
        finally:
            os._exit(0)

    def _likeliest_first(self, mutant):
        place = mutant.name.partition(":")[0]
        nearby = Counter(test for name, test in self.killers.items() if name.startswith(place))
        anywhere, seen = Counter(self.killers.values()), Counter()

        def rank(numbered):
            test = numbered[1].nodeid
            seen[function := test.partition("[")[0]] += 1  # Each test once, before other clouds.
            known = self.killers.get(mutant.name) == test
            return not known, -nearby[test], -anywhere[test], seen[function]

        return sorted(enumerate(self.items), key=rank)

    def _record(self, mutant, last_line):
        if last_line == "survived":
            self.survivors.append(mutant)
            print(f"SURVIVED {mutant.name}", flush=True)
        else:
            self.killers[mutant.name] = self.items[int(last_line)].nodeid
            KILLERS.parent.mkdir(exist_ok=True)
            KILLERS.write_text(json.dumps(self.killers))


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


if __name__ == "__main__":
    plugin = Mutate([text for text in sys.argv[1:] if text != "--quick"])
    status = pytest.main(
        [*TESTS, "-k", f"not ({' or '.join(LEFT_OUT)})", "-qq", "-s", "-n0", "--tb=no"], [plugin]
    )
    if status:
        sys.exit(status)
    equivalent, left = len(plugin.equivalent), len(plugin.survivors)
    killed = len(plugin.mutants) - left
    made = killed + equivalent + left
    print(f"{made} mutants: {killed} killed, {equivalent} equivalent, {left} left")
    sys.exit(bool(left))
