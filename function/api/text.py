"""What Kubernetes allows in names, labels and quantities, where Modelplane's schema is looser."""

import re
from collections.abc import Iterator

from function.api.base import DNS_LABEL, DNS_SUBDOMAIN
from function.core.problems import At, Problem, Reason, quoted
from function.selectors.quantity import Quantity

_LABEL_VALUE = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,31}")
_LABEL_FIX = "use up to 63 letters, digits, and inner hyphens, dots and underscores"


def is_dns_label(text: str) -> bool:
    return len(text) <= 63 and bool(re.fullmatch(DNS_LABEL, text))


def is_subdomain(text: str, limit: int = 253) -> bool:
    return len(text) <= limit and bool(re.fullmatch(DNS_SUBDOMAIN, text))


def check_name(name: str, at: At, limit: int = 253) -> Iterator[Problem]:
    if not is_subdomain(name, limit):
        fix = f"use 1 to {limit} lower-case letters, digits, and inner hyphens and dots"
        yield at.error(Reason.INVALID_FIELD, f"{quoted(name)} is not a valid name", fix)


def check_label_value(value: str, at: At) -> Iterator[Problem]:
    if not _LABEL_VALUE.fullmatch(value):
        yield at.error(Reason.INVALID_FIELD, f"{quoted(value)} is not a label value", _LABEL_FIX)


def check_label(key: str, value: str, at: At) -> Iterator[Problem]:
    prefix, slash, name = key.rpartition("/")
    if not (name and _LABEL_VALUE.fullmatch(name) and (not slash or is_subdomain(prefix))):
        fix = f"{_LABEL_FIX}, after an optional domain and a slash"
        yield at.error(Reason.INVALID_FIELD, f"{quoted(key)} is not a label key", fix)
    yield from check_label_value(value, at)


def check_device_key(key: str, at: At) -> Iterator[Problem]:
    domain, slash, name = key.rpartition("/")
    if not (_IDENTIFIER.fullmatch(name) and (not slash or is_subdomain(domain, 63))):
        fix = "use up to 32 letters, digits and underscores, after an optional domain and a slash"
        yield at.error(Reason.INVALID_FIELD, f"no driver can publish the key {quoted(key)}", fix)


def check_quantity(text: str, at: At) -> Iterator[Problem]:
    try:
        usable = 0 <= Quantity.parse(text).value < 2**63
    except ValueError:
        usable = False
    if not usable:
        near = re.fullmatch(r"\s*([0-9.]+)\s*([KMGTkmgt])i?[Bb]?\s*", text)
        example = f"{near[1]}{near[2].upper()}i" if near else "24Gi or 23034Mi"
        message = f"{quoted(text)} is not a Kubernetes quantity of zero or more"
        yield at.error(Reason.INVALID_FIELD, message, f"write it like {example}")


def is_word(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9][-A-Za-z0-9_.]{0,127}", text))
