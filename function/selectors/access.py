"""The `device` variable, and reaching into it and other values with `.` and `[]`."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal

from function.selectors.amounts import Amount
from function.selectors.device import Device
from function.selectors.errors import EvaluationError, UnjudgedError
from function.selectors.limits import spend
from function.selectors.literal import as_received
from function.selectors.semver import Version
from function.selectors.types import Type
from function.selectors.values import (
    ABSENT,
    INT_RANGE,
    Domains,
    Map,
    Maybe,
    NoKeyError,
    NoOverloadError,
    Published,
    Uint,
    Value,
    in_order,
)

KEY_TYPES = (str, int, Uint, bool, float)


def qualified(key: str, driver: str) -> tuple[str, str]:
    """The domain and the name of a published key."""
    domain, slash, name = key.partition("/")
    return (domain, name) if slash else (driver, key)


def device_value(device: Device) -> Published:
    amounts = {key: Amount.of(quantity) for key, quantity in device.capacity.items()}
    fields = {
        "driver": as_received(device.driver),
        "attributes": _section("attributes", device.attributes, device.driver),
        "capacity": _section("capacity", amounts, device.driver),
        "allowMultipleAllocations": device.allow_multiple_allocations,
    }
    return Published(fields.items())


def _section(
    section: Literal["attributes", "capacity"], published: Mapping[str, Value], driver: str
) -> Domains:
    grouped: dict[str, dict[str, Value]] = defaultdict(dict)
    for key in sorted(published):
        domain, name = map(as_received, qualified(key, driver))
        if name in grouped[domain]:
            raise UnjudgedError(
                f"the device publishes `{name}` both bare and with its domain, and either may win",
                "publish it once",
            )
        value = published[key]
        grouped[domain][name] = as_received(value) if isinstance(value, str) else value
    domains = Domains()
    domains.section = section
    for domain, values in grouped.items():
        domains.put(domain, domains.domain(domain, values.items()))
    return domains


def find(container: Value, key: Value) -> Value:
    """The value under `key`, or ABSENT. A value that is no container has nothing under any key."""
    if isinstance(container, EvaluationError):
        raise container
    if type(key) not in KEY_TYPES:
        raise NoOverloadError(container, key)
    if isinstance(container, Map):
        return container.find(key)
    if not isinstance(container, tuple):
        return ABSENT
    if isinstance(key, str | bool) or key % 1 or int(key) not in INT_RANGE:
        raise NoOverloadError(container, key)
    return in_order(container)[int(key)] if 0 <= key < len(container) else ABSENT


def get(container: Value, key: Value) -> Value:
    found = find(container, key)
    if found is ABSENT:
        raise NoKeyError(container, key)
    return found


def reopen(optional: Maybe) -> Value:
    """What an optional holds once Kubernetes has read it from a variable or a `?:`.

    It goes to a native Go value and back, and Kubernetes' own types do not survive the trip.
    """
    value = optional.value
    if isinstance(value, Version | Amount):
        return EvaluationError(
            "an optional version or quantity is lost in a variable, a `?:` or optMap()",
            "test the key with has() and read it directly",
        )
    if isinstance(value, Domains):
        return Published(value.items())
    if isinstance(value, tuple):
        spend(len(value))
    parts = value if isinstance(value, tuple) else (value,)
    if any(isinstance(part, Maybe | Type | Version | Amount | EvaluationError) for part in parts):
        raise UnjudgedError("the selector keeps an optional that Kubernetes may alter")
    return value
