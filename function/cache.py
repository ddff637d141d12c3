"""Answers already given. Crossplane asks again on every change and every minute."""

import hashlib
import marshal
import zlib
from collections import OrderedDict
from typing import NamedTuple

from function.wire.request import Extract

_ENTRY_OVERHEAD = 400


class Cached(NamedTuple):
    compressed: bytes
    """Responses repeat themselves so much that ten times as many fit."""
    dropped: tuple[str, ...]
    outcome: str
    problems: tuple[tuple[str, str], ...]
    """The severity and reason of each, for metrics."""
    expires: float
    """When a deadline passes. The time is the one input that the key does not cover."""

    @property
    def response(self) -> bytes:
        return zlib.decompress(self.compressed)

    @property
    def size(self) -> int:
        return len(self.compressed) + _ENTRY_OVERHEAD + 64 * len(self.problems + self.dropped)


def fingerprint(given: Extract) -> bytes:
    # Version 2 is the last that writes equal values alike, whatever objects hold them.
    return hashlib.sha256(marshal.dumps(tuple(given), 2)).digest()


def compress(response: bytes) -> bytes:
    return zlib.compress(response, 1)


class Cache:
    """The least recently used go first. For the event loop's thread alone."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[bytes, Cached] = OrderedDict()
        self.size = 0

    def get(self, key: bytes, now: float) -> Cached | None:
        if not (entry := self._entries.get(key)):
            return None
        if now >= entry.expires:
            self.size -= self._entries.pop(key).size
            return None
        self._entries.move_to_end(key)
        return entry

    def put(self, key: bytes, entry: Cached) -> None:
        if key not in self._entries:
            self._entries[key] = entry
            self.size += entry.size
        while self.size > self._most_bytes:
            self.size -= self._entries.popitem(last=False)[1].size
