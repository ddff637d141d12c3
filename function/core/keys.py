"""The keys of composed resources.

Crossplane identifies a resource by its key, and deletes it if the key changes. So the text of a
key may never change. Each class is that text, and also has the parts that it was made from.
"""

import re
from typing import Self

_GENERATION = re.compile(r"([a-z0-9-]+)/([1-9][0-9]{0,8})")


class Key(str):
    """A key of no form that this version makes: another step's, or a later release's."""

    @property
    def category(self) -> str:
        """The first segment, such as `pool` or `deviceclass`."""
        return self.partition("/")[0]


class PoolKey(Key):
    """One generation of a node pool."""

    pool_id: str
    generation: int

    def __new__(cls, pool_id: str, generation: int) -> Self:
        key = super().__new__(cls, f"pool/{pool_id}/{generation}")
        key.pool_id, key.generation = pool_id, generation
        return key


class ProbeKey(Key):
    """The DaemonSet that counts one generation's nodes."""

    CATEGORY = "probe"

    def __new__(cls, pool: PoolKey) -> Self:
        return super().__new__(cls, f"{cls.CATEGORY}/{pool.pool_id}/{pool.generation}")


class SupportKey(Key):
    """Something that exists only so that other resources can, such as a node role."""

    path: str

    def __new__(cls, *parts: object) -> Self:
        path = "/".join(map(str, parts))
        key = super().__new__(cls, f"support/{path}")
        key.path = path
        return key


class OrderKey(Key):
    """The Usage that makes a support outlive one of its users."""

    user: Key

    def __new__(cls, user: Key, used: SupportKey) -> Self:
        key = super().__new__(cls, f"order/{user}@{used.path}")
        key.user = user
        return key


class ProtectKey(Key):
    """The ClusterUsage that refuses the deletion of a cluster, class or reservation."""

    CATEGORY = "protect"

    def __new__(cls, kind: str, name: str) -> Self:
        return super().__new__(cls, f"{cls.CATEGORY}/{kind.lower()}/{name}")


class ManifestKey(Key):
    """An object for the workload cluster, such as a DeviceClass. Its category is its kind."""

    name: str
    namespace: str

    def __new__(cls, kind: str, name: str, namespace: str = "") -> Self:
        key = super().__new__(cls, "/".join(filter(None, (kind.lower(), namespace, name))))
        key.name, key.namespace = name, namespace
        return key


def parse(text: str) -> Key:
    """The key that this text is, as the most particular class that gives the same text."""
    key = _guess(*text.split("/"))
    return key if key == text else Key(text)


def _guess(category: str, *parts: str) -> Key:
    rest = "/".join(parts)
    if category in ("pool", ProbeKey.CATEGORY):
        if not (match := _GENERATION.fullmatch(rest)):
            return Key()
        pool = PoolKey(match[1], int(match[2]))
        return pool if category == "pool" else ProbeKey(pool)
    if category == "support":
        return SupportKey(rest)
    if category == "order" and not rest.startswith("order/"):
        user, _, used = rest.partition("@")
        return OrderKey(parse(user), SupportKey(used))
    if category == ProtectKey.CATEGORY and len(parts) == 2:
        return ProtectKey(*parts)
    return ManifestKey(category, *reversed(parts)) if len(parts) in (1, 2) else Key()
