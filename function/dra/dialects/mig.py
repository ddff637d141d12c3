"""NVIDIA's hardware partitions and its MPS, which two drivers offer in their own words."""

import re
from collections.abc import Iterator

from function.core.objects import Json
from function.core.problems import At, Problem, Reason, listed
from function.dra.dialects.dialect import Counters, Entry, Variant, unsupported
from function.hardware.catalogue import Partition, catalogue
from function.hardware.checks import mismatch
from function.selectors.quantity import Quantity
from function.selectors.semver import Version

_PROFILE = re.compile(r"(?:([1-7]c)\.?)?([1-7]g)\.?([0-9]{1,3}gb)(\+?me|-me|\+?gfx|\+?me\.?all)?")
_SUFFIXES = {"": "", "me": "+me", "-me": "-me", "gfx": "+gfx", "meall": "+me.all"}
_BEFORE_VOLTA = {"Kepler", "Maxwell", "Pascal", "M60", "P4", "P100"}
_USUAL_SLICES = 7


def profile(text: str) -> str | None:
    if not (match := _PROFILE.fullmatch(text)):
        return None
    return ".".join(filter(None, match.groups()[:3])) + _SUFFIXES[slug(match[4] or "")]


def slug(name: str) -> str:
    return re.sub("[.+]", "", name)


def _row(entry: Entry, name: str) -> Partition | None:
    return catalogue().profiles(entry.gpus).get(name)


def memory(entry: Entry, name: str) -> Quantity | None:
    """Always less than the name says."""
    row = _row(entry, name)
    return Quantity.parse(f"{row.memory_mib}Mi") if row and row.memory_mib else None


def largest_memory(entry: Entry) -> Quantity | None:
    """Of the profile that takes the whole card."""
    rows = catalogue().profiles(entry.gpus).values()
    whole = (row for row in rows if row.compute_slices == row.gpu_compute_slices)
    return next((memory(entry, row.profile) for row in whole), None)


def placements(entry: Entry, variant: Variant) -> tuple[Counters, list[Counters]]:
    """A layout fits when its slices of memory do not overlap and no engine is oversubscribed."""
    rows = catalogue().profiles(entry.gpus).values()
    slices = max((start + row.memory_slices for row in rows for start in row.starts), default=0)
    compute = max((row.gpu_compute_slices for row in rows), default=_USUAL_SLICES)
    card = {"compute": compute, "media": 1} | {f"memory-{n}": 1 for n in range(slices)}
    if not variant.partition:
        return card, [card]
    if not (row := _row(entry, variant.partition)):
        size = int(variant.partition.partition("g")[0][-1])
        return card, [{"compute": size}] * (compute // size)
    engines = {"compute": row.compute_slices} | ({"media": 1} if "+me" in row.profile else {})
    return card, [
        engines | {f"memory-{n}": 1 for n in range(start, start + row.memory_slices)}
        for start in row.starts
    ]


def check_profiles(entry: Entry) -> Iterator[Problem]:
    at, known = entry.at / "partitions", catalogue().profiles(entry.gpus)
    wanted = {variant.partition for variant in entry.variants} - {""}
    if wanted and not entry.gpus:
        message = "we cannot tell which card this is, so its profiles are unchecked"
        yield at.warning(
            Reason.HARDWARE_UNVERIFIED,
            message,
            "declare the machine, or a productName that the catalogue has",
        )
        return
    for name in sorted(wanted):
        if re.sub(r"^\dc\.", "", name) not in known:
            message = f"the {entry.gpus[0].product_name} has no profile {name}"
            fix = f"use one of {listed(known)}" if known else "remove partitions: it has no MIG"
            yield mismatch(at, message, fix, confirmed=True)


def check_mps(entry: Entry) -> Iterator[Problem]:
    if "MPS" not in (entry.spec.sharing or ()):
        return
    capability = entry.attributes.get(entry.dialect.card_keys.get("compute_capability", ""))
    names = {entry.card.architecture, entry.machine.model if entry.machine else ""}
    names |= set(re.split("[ -]", entry.card.product_name))
    if names & _BEFORE_VOLTA or (isinstance(capability, Version) and capability.major < 7):
        message = "MPS needs compute capability 7.0 or more"
        yield unsupported(entry.at / "sharing", message, "use TimeSlicing on this card")


def strategy_of(parameters: Json) -> str:
    sharing = parameters.get("sharing")
    return str(sharing.get("strategy")) if isinstance(sharing, dict) else ""


def check_config(parameters: Json, at: At) -> Iterator[Problem]:
    if parameters.get("kind") == "MigDeviceConfig" and strategy_of(parameters) == "TimeSlicing":
        yield unsupported(at, "a partition cannot be time-sliced", "use MPS, or a whole card")


def config_kind(variant: Variant) -> str:
    return "MigDeviceConfig" if variant.partition else "GpuConfig"


def sharing_config(strategy: str, percent: int | None, memory_limit: str | None = None) -> Json:
    if strategy == "TimeSlicing":
        # NVIDIA's validator crashes if the interval is left out.
        return {"strategy": strategy, "timeSlicingConfig": {"interval": "Default"}}
    limits = {
        "defaultActiveThreadPercentage": percent,
        "defaultPinnedDeviceMemoryLimit": memory_limit,
    }
    return {"strategy": strategy, "mpsConfig": {k: v for k, v in limits.items() if v}}
