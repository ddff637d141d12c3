"""The labels and taints that say what a node is, on any cloud."""

import re
from collections.abc import Iterable

from function.api.inference_cluster import Taint
from function.core import names
from function.core.objects import Json
from function.pools.model import Pool

NVIDIA, AMD, OTHER_VENDOR = "nvidia", "amd", "other"
_TAINT_KEYS = {NVIDIA: "nvidia.com/gpu", AMD: "amd.com/gpu", "": names.CPU_LABEL}


def labels(pool: Pool, name: str) -> dict[str, str]:
    own = {names.POOL_LABEL: name}
    if pool.accelerator is None:
        return own | {names.CPU_LABEL: "true"}
    own[names.GPU_LABEL] = pool.accelerator.type
    if pool.vendor == NVIDIA:
        own["nvidia.com/gpu.present"] = "true"  # Lets the DRA driver start without NFD.
    return own


def taint(vendor: str) -> Taint:
    return no_schedule(_TAINT_KEYS.get(vendor, names.GPU_LABEL), "true")


def no_schedule(key: str, value: str) -> Taint:
    return Taint(key=key, value=value, effect="NoSchedule")


def merged(own: list[Taint], users: list[Taint]) -> list[Taint]:
    """Clouds refuse two taints with one key and effect, so ours win."""
    taken = {(taint.key, taint.effect) for taint in own}
    return own + [taint for taint in users if (taint.key, taint.effect) not in taken]


def upper_case(taints: Iterable[Taint]) -> list[Json]:
    """With effects spelt like NO_SCHEDULE."""
    return [
        taint.as_json() | {"effect": re.sub("(?<!^)(?=[A-Z])", "_", taint.effect).upper()}
        for taint in taints
    ]
