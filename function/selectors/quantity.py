"""Kubernetes' resource quantities, such as `80Gi`, `500m` and `1e3`."""

import math
import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Self

_INT64_MAX = 2**63 - 1
_NANO = Fraction(1, 10**9)
_POWERS_OF_TWO = {"Ei": 60, "Pi": 50, "Ti": 40, "Gi": 30, "Mi": 20, "Ki": 10}
_POWERS_OF_TEN = dict(zip([*"EPTGMk", "", *"mun"], range(18, -10, -3), strict=True))

# Kubernetes has no such limit, but it takes gigabytes to write out 1e999999999.
_MAX_DIGITS = 1000

# Every part is optional: Kubernetes reads "Gi", "+" and "." as zero.
_GRAMMAR = re.compile(
    r"(?P<sign>[+-]?)(?P<whole>[0-9]*+)(?:\.(?P<fraction>[0-9]*+))?"
    r"(?:[eE](?P<exponent>[+-]?[0-9]++)|(?P<suffix>[KMGTPE]i|[numkMGTPE]|))"
)


class OutOfRangeError(ValueError):
    """Kubernetes may accept this quantity, but it has more digits than we compute with."""


class Scaled(NamedTuple):
    """`digits * 10**scale`: how Kubernetes holds a quantity that fits in 64 bits."""

    digits: int
    scale: int


@dataclass(frozen=True, order=True, slots=True)
class Quantity:
    """An amount. Equality and order ignore the spelling, so `1Gi` equals `1024Mi`."""

    value: Fraction
    text: str = field(compare=False)
    # None where Kubernetes uses a big decimal. Selectors can tell: `1.5Gi` is not isInteger().
    scaled: Scaled | None = field(default=None, compare=False, repr=False)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `text` as the API server does, rounding and capping included."""
        parts = _GRAMMAR.fullmatch(text) if text else None
        if not parts:
            raise _not_a_quantity(text)
        if len(text) > _MAX_DIGITS or abs(int(parts["exponent"] or 0)) > _MAX_DIGITS:
            raise OutOfRangeError(f"{text[:40]!r} has more than {_MAX_DIGITS} digits")

        whole, fraction = parts["whole"].lstrip("0") or "0", parts["fraction"] or ""
        digits = int(parts["sign"] + whole + fraction)
        twos = _POWERS_OF_TWO.get(parts["suffix"], 0)
        scale = int(parts["exponent"] or _POWERS_OF_TEN.get(parts["suffix"], 0)) - len(fraction)
        value = (digits << twos) * Fraction(10) ** scale

        if twos:
            fits = not fraction and len(whole) + twos * 3 // 10 <= 14
        else:
            fits = len(whole + fraction) <= 18 and scale >= -9
        if fits:
            return cls(value, text, Scaled(digits << twos, scale))
        if not parts["whole"] and not fraction:
            raise _not_a_quantity(text)
        if twos and abs(value) > _INT64_MAX:
            value = Fraction(_INT64_MAX if value > 0 else -_INT64_MAX)
        return cls(_round_to_nano(value), text)

    @classmethod
    def of(cls, value: int | Fraction) -> Self:
        """A computed amount in its shortest exact spelling, rounded away from zero to 1n."""
        amount = _round_to_nano(Fraction(value))
        units = {suffix: Fraction(10) ** power for suffix, power in _POWERS_OF_TEN.items()}
        if abs(amount) <= _INT64_MAX:  # Kubernetes caps what has a binary suffix.
            units |= {suffix: Fraction(2**power) for suffix, power in _POWERS_OF_TWO.items()}
        exact = (f"{amount / unit}{suffix}" for suffix, unit in units.items() if not amount % unit)
        return cls.parse(min(exact, key=len))

    def __str__(self) -> str:
        return self.text


def _round_to_nano(value: Fraction) -> Fraction:
    away_from_zero = math.ceil if value > 0 else math.floor
    return away_from_zero(value / _NANO) * _NANO


def _not_a_quantity(text: str) -> ValueError:
    return ValueError(f"{text[:40]!r} is not a quantity such as 80Gi, 500m or 4")
