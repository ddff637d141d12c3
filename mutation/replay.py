"""Whether a mutant changes any answer that a test was given. If not, the test cannot kill it.

Replaying the function's calls costs a small part of running the simulator around them.
"""

import hashlib
from collections import defaultdict
from typing import NamedTuple

from function import fn
from function.answer import Answer, answer
from function.cache import fingerprint
from function.wire.request import Extract
from mutation.infection import Infection
from mutation.mutants import Mutant


class Call(NamedTuple):
    given: Extract
    now: float
    sent: tuple[object, ...]
    infected: set[Mutant]


class Replay:
    def __init__(self, infection: Infection) -> None:
        self._infection = infection
        self._calls: dict[bytes, Call] = {}
        self._keys_of: dict[object, set[bytes]] = defaultdict(set)
        self._infected_elsewhere: dict[object, set[Mutant]] = defaultdict(set)
        self._changes: dict[bytes, bool] = {}

    def start(self, test: object) -> None:
        """Record the calls of this test."""

        def recording(given: Extract, now: float) -> object:
            self._infected_elsewhere[test] |= self._infection.take()
            answered = answer(given, now)
            sent = _sent(answered)
            key = fingerprint(given) + hashlib.sha256(answered.encoded).digest()
            call = self._calls.setdefault(key, Call(given, now, sent, set()))
            call.infected.update(self._infection.take())
            self._keys_of[test].add(key)
            return answered

        fn.answer = recording

    def stop(self, test: object) -> None:
        self._infected_elsewhere[test] |= self._infection.take()
        fn.answer = answer

    def could_kill(self, test: object, mutant: Mutant) -> bool:
        """With the mutant loaded. Answers are remembered, so use one process for one mutant."""
        is_table = mutant.where == "TRANSITIONS"
        keys = (
            key for key in self._keys_of[test] if is_table or mutant in self._calls[key].infected
        )
        return mutant in self._infected_elsewhere[test] or any(map(self._is_changed, keys))

    def _is_changed(self, key: bytes) -> bool:
        if key not in self._changes:
            call = self._calls[key]
            try:
                self._changes[key] = _sent(answer(call.given, call.now)) != call.sent
            except Exception:
                self._changes[key] = True
        return self._changes[key]


def _sent(answered: Answer) -> tuple[object, ...]:
    return answered.encoded, answered.dropped, answered.result.deadline
