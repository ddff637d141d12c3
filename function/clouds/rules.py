"""Refusals that more than one cloud makes."""

from collections.abc import Iterator

from function.core.problems import At, Problem, Reason, quoted
from function.pools.model import Pool


def zones_in_region(pool: Pool, region: str, example: str, at: At) -> Iterator[Problem]:
    for zone in pool.zones:
        rest = zone.removeprefix(region)
        if rest == zone or not rest or rest[0].isdigit() or not zone.replace("-", "").isalnum():
            message = f"{quoted(zone)} is not a zone of {quoted(region)}"
            yield (at / "zones").error(Reason.ZONE_MISMATCH, message, f"use one like {example}")


def taints_have_values(pool: Pool, at: At) -> Iterator[Problem]:
    for taint in pool.taints:
        if not taint.value:
            message = f"{pool.cloud} needs a value on every taint"
            yield (at / "taints")[taint.key].error(Reason.UNSUPPORTED, message, 'add value: "true"')


def labels_avoid(pool: Pool, domains: tuple[str, ...], at: At) -> Iterator[Problem]:
    for key in pool.labels:
        if any(domain in key for domain in domains):
            message = f"{pool.cloud} keeps labels under {' and '.join(domains)} for itself"
            yield (at / "labels" / key).error(Reason.UNSUPPORTED, message, "use another key")
