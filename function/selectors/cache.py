"""A cache bounded by what its entries weigh. functools.lru_cache only counts them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

_Value = TypeVar("_Value")


class Cache(Generic[_Value]):
    """Drops the least recently used. Threads that miss together each compute the same value."""

    def __init__(self, max_bytes: int) -> None:
        self._room = max_bytes
        self._entries: OrderedDict[Hashable, tuple[_Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(
        self, key: Hashable, compute: Callable[[], _Value], weigh: Callable[[_Value], int]
    ) -> _Value:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key][0]
        value = compute()
        weight = weigh(value)
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value, weight
                self._room -= weight
            while self._room < 0:
                _, (_, freed) = self._entries.popitem(last=False)
                self._room += freed
        return value
