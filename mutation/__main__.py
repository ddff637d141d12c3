"""Run the lifecycle's tests against every mutant: python -m mutation [TEXT IN A MUTANT'S NAME...]

Each mutant runs in a fork of one pytest session, until a test fails. The tests that have killed
most in the same function go first. A survivor must be listed in equivalent.yaml, with the reason.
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

from mutation.mutants import load, mutants_of, parse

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
TESTS = ["tests/lifecycle", "tests/upgrade", "tests/test_scenarios.py"]
LEFT_OUT = ["-k", "not test_rollout_table and not test_day_two"]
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
        self.killers = json.loads(KILLERS.read_text()) if KILLERS.exists() else {}
        self.survivors = []

    def pytest_runtestloop(self, session):
        broken = [item.nodeid for item in session.items if not passes(item)]
        assert not broken, f"these fail with no mutant: {broken}"
        running, waiting = {}, self.mutants[::-1]
        while running or waiting:
            while waiting and len(running) < WORKERS:
                mutant = waiting.pop()
                pid, pipe = self._fork(mutant, session.items)
                running[pid] = mutant, pipe
            mutant, pipe = running.pop(os.wait()[0])
            with os.fdopen(pipe) as tried:
                self._record(mutant, tried.read().splitlines()[-1])
        return True

    def _fork(self, mutant, items):
        """The child writes the number of each test that it starts, and "survived" if all pass."""
        ordered, (reading, writing) = self._likeliest_first(mutant, items), os.pipe()
        if pid := os.fork():
            os.close(writing)
            self.items = items
            return pid, reading
        try:
            import_module("tests.sim.wire")._LOOP = asyncio.new_event_loop()
            load(mutant.module, self.trees[mutant.module], {id(mutant.original): mutant.faulty})
            for number, item in ordered:
                os.write(writing, b"%d\n" % number)
                signal.alarm(SECONDS_FOR_A_TEST)  # A mutant that never ends is killed too.
                if not passes(item):
                    os._exit(0)
            os.write(writing, b"survived\n")
        finally:
            os._exit(0)

    def _likeliest_first(self, mutant, items):
        place = mutant.name.partition(":")[0]
        nearby = Counter(test for name, test in self.killers.items() if name.startswith(place))
        anywhere, seen = Counter(self.killers.values()), Counter()

        def rank(numbered):
            test = numbered[1].nodeid
            seen[function := test.partition("[")[0]] += 1  # Each test once, before other clouds.
            known = self.killers.get(mutant.name) == test
            return not known, -nearby[test], -anywhere[test], seen[function]

        return sorted(enumerate(items), key=rank)

    def _record(self, mutant, last_line):
        if last_line == "survived":
            self.survivors.append(mutant)
            if mutant.name not in EQUIVALENT:
                print(f"SURVIVED {mutant.name}", flush=True)
        else:
            self.killers[mutant.name] = self.items[int(last_line)].nodeid
            KILLERS.parent.mkdir(exist_ok=True)
            KILLERS.write_text(json.dumps(self.killers))


def passes(item):
    return not any(report.failed for report in runtestprotocol(item, log=False))


if __name__ == "__main__":
    plugin = Mutate(sys.argv[1:])
    status = pytest.main([*TESTS, *LEFT_OUT, "-qq", "-s", "-n0", "--tb=no"], [plugin])
    if status:
        sys.exit(status)
    equivalent = sum(mutant.name in EQUIVALENT for mutant in plugin.survivors)
    made, left = len(plugin.mutants), len(plugin.survivors) - equivalent
    print(
        f"{made} mutants: {made - equivalent - left} killed, {equivalent} equivalent, {left} left"
    )
    sys.exit(bool(left))
