"""Quantities inside a running selector, where Kubernetes' representation of them shows."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from function.selectors.errors import EvaluationError, UnjudgedError
from function.selectors.limits import spend
from function.selectors.quantity import OutOfRangeError, Quantity

_INT64 = range(-(2**63), 2**63)


@dataclass(slots=True)
class _Decimal:
    digits: int
    scale: int

    def digits_at(self, scale: int) -> int:
        return self.digits * int(10 ** (self.scale - scale))


@dataclass(eq=False, slots=True)
class Amount:
    """A quantity, held in 64 bits or as a big decimal.

    It is mutable because Kubernetes' is: comparing with a big decimal turns the receiver into one,
    and `add` and `sub` overwrite a receiver that is one.
    """

    number: _Decimal
    is_big: bool
    # What it was parsed from. The result of `add` or `sub` has none.
    origin: Quantity | None = None

    @classmethod
    def of(cls, quantity: Quantity) -> Self:
        if quantity.scaled:
            return cls(_Decimal(*quantity.scaled), False, quantity)
        capped = quantity.text.endswith("i") and abs(quantity.value) == _INT64[-1]
        scale = 0 if capped else -9
        return cls(_Decimal(int(quantity.value * 10**-scale), scale), True, quantity)

    @classmethod
    def parse(cls, text: str) -> Self:
        spend(5)
        try:
            return cls.of(Quantity.parse(text))
        except OutOfRangeError as error:
            raise UnjudgedError(f"the quantity {error}", "use a realistic amount") from None
        except ValueError as error:
            fix = "write a number and one suffix, such as Mi, Gi, M, G or m, with no B or space"
            raise EvaluationError(str(error), fix) from None

    @property
    def value(self) -> Fraction:
        return self.number.digits * Fraction(10) ** self.number.scale

    def compare(self, other: Self) -> int:
        spend(4)
        self.is_big |= other.is_big
        difference = self.value - other.value
        return (difference > 0) - (difference < 0)

    def sign(self) -> int:
        return (self.number.digits > 0) - (self.number.digits < 0)

    def is_integer(self) -> bool:
        return not self.is_big and self.number.scale >= 0 and self.number.digits_at(0) in _INT64

    def as_integer(self) -> int:
        if not self.is_integer():
            raise EvaluationError(
                f"the quantity {self} is not held as a 64-bit integer",
                "use compareTo() or asApproximateFloat()",
            )
        return self.number.digits_at(0)

    def as_float(self) -> float:
        digits, scale = self.number.digits, self.number.scale
        if abs(scale) > 300 or abs(digits) > 10**300:
            raise UnjudgedError(f"the quantity {self} is at the edge of what a double holds")
        # Go builds powers of ten from two tables, which rounds differently from 10.0**scale.
        coarse, fine = divmod(abs(scale), 32)
        high, low = float(f"1e{int(math.copysign(32 * coarse, scale))}"), float(f"1e{fine}")
        return float(digits) * (high * low if scale >= 0 else high / low)

    def add(self, other: "Amount | int", sign: int = 1) -> "Amount":
        spend(2)
        term = other if isinstance(other, Amount) else Amount(_Decimal(other, 0), False)
        left, right = self.number, _Decimal(sign * term.number.digits, term.number.scale)
        is_small = not self.is_big and not term.is_big
        if is_small and right.digits not in _INT64:
            raise UnjudgedError("subtracting the most negative integer overflows in Kubernetes")
        if is_small and not (left.digits and right.digits):
            kept = right if right.digits else left
            return Amount(_Decimal(kept.digits, kept.scale), False)
        scale = min(left.scale, right.scale)
        terms = left.digits_at(scale), right.digits_at(scale)
        if self.is_big:
            left.digits, left.scale = sum(terms), scale
            return Amount(left, True)
        fits = is_small and all(digits in _INT64 for digits in (*terms, sum(terms)))
        return Amount(_Decimal(sum(terms), scale), not fits)

    def sub(self, other: "Amount | int") -> "Amount":
        return self.add(other, sign=-1)

    def __str__(self) -> str:
        value = self.value
        return str(self.origin) if self.origin and self.origin.value == value else spell(value)


def spell(value: Fraction) -> str:
    """An amount for a message."""
    return str(Quantity.of(value)) if abs(value) < 10**30 else "over 1e30"
