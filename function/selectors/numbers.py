"""Arithmetic, and conversions between CEL's scalar types."""

import math
import operator
import re
from collections.abc import Callable
from decimal import Decimal

from celpy.celtypes import IntType, UintType
from celpy.evaluation import base_functions

from function.selectors.errors import EvaluationError, UnjudgedError
from function.selectors.values import INT_RANGE, UINT_RANGE, Uint, Value

_BOOLS = {
    **dict.fromkeys(["1", "t", "T", "true", "True", "TRUE"], True),
    **dict.fromkeys(["0", "f", "F", "false", "False", "FALSE"], False),
}
_DECIMAL = re.compile(r"[+-]?([0-9]++\.?[0-9]*+|\.[0-9]++)(e[+-]?[0-9]++)?", re.IGNORECASE)
_NOT_FINITE = re.compile(r"[+-]?inf(inity)?|nan", re.IGNORECASE | re.ASCII)


def _divide(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


_DOUBLE_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide}


def arithmetic(symbol: str) -> Callable[[Value, Value], Value]:
    """A binary operator on two numbers of one type. cel-python's integers check for overflow."""
    on_integers: Callable[..., Value] = base_functions[f"_{symbol}_"]

    def apply(left: Value, right: Value) -> Value:
        if isinstance(left, float):
            return _DOUBLE_OPERATORS[symbol](left, right)
        if symbol in "/%" and not right:
            raise EvaluationError("division by zero", "check the divisor first")
        if symbol == "%" and (left, right) == (INT_RANGE[0], -1):
            raise _overflow()
        checked = UintType if isinstance(left, Uint) else IntType
        try:
            return type(left)(on_integers(checked(left), checked(right)))
        except ValueError:
            raise _overflow() from None

    return apply


def negate(number: int) -> int:
    return _within(-number, INT_RANGE)


def to_int(value: int | float | str) -> int:
    if isinstance(value, str):
        return _within(_read_integer(value, r"([+-]?)0*([0-9]{1,20})"), INT_RANGE)
    if isinstance(value, float) and not -(2.0**63) < value < 2.0**63:
        raise _overflow()
    return _within(int(value), INT_RANGE)


def to_uint(value: int | float | str) -> Uint:
    if isinstance(value, str):
        value = _read_integer(value, r"()0*([0-9]{1,20})")
    if not 0 <= value <= UINT_RANGE[-1]:
        raise _overflow()
    return Uint(value)


def to_double(text: str) -> float:
    if _NOT_FINITE.fullmatch(text) or (_DECIMAL.fullmatch(text) and math.isfinite(float(text))):
        return float(text)
    if re.match(r"[+-]?0[xX]|[+-]?[0-9.][0-9.eE+-]*_", text):
        raise UnjudgedError("we do not convert hexadecimal or underscored text to a double")
    raise _not_convertible(text, "a double")


def to_bool(text: str) -> bool:
    if text not in _BOOLS:
        raise _not_convertible(text, "a bool")
    return _BOOLS[text]


def decode(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        raise EvaluationError("the bytes are not valid UTF-8", "compare them as bytes") from None


def format_double(number: float) -> str:
    """Go's `%g`: the fewest digits that read back, with an exponent from 1e6 or below 1e-4."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else f"{number:+}".title()
    shortest = Decimal(repr(number)).normalize()
    if -4 <= shortest.adjusted() < 6:
        return f"{shortest:f}"
    mantissa, exponent = f"{shortest:e}".split("e")
    return f"{mantissa}e{int(exponent):+03}"


def _read_integer(text: str, pattern: str) -> int:
    parts = re.fullmatch(pattern, text)
    if not parts:
        raise _not_convertible(text, "an integer")
    return int("".join(parts.groups()))


def _within(number: int, allowed: range) -> int:
    if number not in allowed:
        raise _overflow()
    return number


def _overflow() -> EvaluationError:
    return EvaluationError(
        "a number is out of range for its type", "use a double, or smaller numbers"
    )


def _not_convertible(text: str, target: str) -> EvaluationError:
    return EvaluationError(f"{text[:70]!r} cannot be read as {target}", "compare it as a string")
