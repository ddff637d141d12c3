"""The selectors that we generate. They test the driver first and guard every key, so that they
cannot fail on any device: one failure would end the pod's whole scheduling attempt.
"""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import ceil, floor

from function.core.limits import MIB
from function.dra.dialects.dialect import Entry, Presence, Tests, Variant
from function.hardware.identify import TOLERANCE
from function.selectors.device import Attribute
from function.selectors.literal import cel_string
from function.selectors.quantity import Quantity
from function.selectors.semver import Version

_NOT_FIELD_NAMES = re.compile(
    "true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package"
    "|namespace|return|var|void|while"
)


def model_selector(entry: Entry, variant: Variant) -> str:
    """Matches this variant of this model, and nothing else."""
    if variant not in entry.selectors:
        entry.selectors[variant] = _model_selector(entry, variant)
    return entry.selectors[variant]


def _model_selector(entry: Entry, variant: Variant) -> str:
    dialect = entry.dialect
    tests = dict(dialect.tests(variant))
    declared = {**dialect.implied(entry), **identifying_attributes(entry, variant)}
    tests |= {key: value for key, value in sorted(declared.items()) if key not in tests}
    sizes = [
        _about(dialect.driver, key, size, optional=dialect.unsure_of_capacity)
        for key, size in sorted(dialect.identifying_capacity(entry, variant).items())
    ]
    return _all_of(dialect.driver, [*_tests(dialect.driver, tests), *sizes])


def kind_selector(driver: str, tests: Tests) -> str:
    return _all_of(driver, _tests(driver, tests))


def identifying_attributes(entry: Entry, variant: Variant) -> dict[str, Attribute]:
    published = entry.dialect.published(variant)
    return {
        key: value
        for key, value in entry.attributes.items()
        if published is None or key in published.attributes
    }


def is_minimum(key: str, value: object) -> bool:
    """A driver's version is: upgrading a node must not take it out of its class."""
    return isinstance(value, Version) and "driver" in key.rpartition("/")[2].lower()


def _all_of(driver: str, clauses: Iterable[str]) -> str:
    return " &&\n".join([f"device.driver == {cel_string(driver)}", *clauses])


def _tests(driver: str, tests: Tests) -> Iterator[str]:
    for key, wanted in tests.items():
        present, value = _access("attributes", driver, key)
        if isinstance(wanted, Presence):
            yield present if wanted is Presence.PRESENT else f"!{present}"
        elif is_minimum(key, wanted):
            yield f"{present} && {value}.compareTo({_literal(wanted)}) >= 0"
        else:
            yield f"{present} && {value} == {_literal(wanted)}"


def _about(driver: str, key: str, size: Quantity, *, optional: bool) -> str:
    present, value = _access("capacity", driver, key)
    unit, suffix = (Fraction(MIB), "Mi") if size.value >= 100 * MIB else (Fraction(1, 1000), "m")
    least = f"{ceil(size.value * (1 - TOLERANCE) / unit)}{suffix}"
    most = f"{floor(size.value * (1 + TOLERANCE) / unit)}{suffix}"
    within = f'{value}.compareTo(quantity("{least}")) >= 0 &&\n'
    within += f'{value}.compareTo(quantity("{most}")) <= 0'
    return f"(!{present} ||\n{within})" if optional else f"{present} &&\n{within}"


def _access(section: str, driver: str, key: str) -> tuple[str, str]:
    """How to test for a key, and how to read it."""
    domain, _, name = key.rpartition("/")
    keys = f"device.{section}[{cel_string(domain or driver)}]"
    if _NOT_FIELD_NAMES.fullmatch(name):
        return f'("{name}" in {keys})', f'{keys}["{name}"]'
    return f"has({keys}.{name})", f"{keys}.{name}"


def _literal(value: Attribute) -> str:
    if isinstance(value, Version):
        return f"semver({cel_string(str(value))})"
    return cel_string(value) if isinstance(value, str) else str(value).lower()
