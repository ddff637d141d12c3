"""What the grammar leaves open about tokens: signs, bracket depth and literals' values."""

import math
import re
from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

from function.selectors.errors import RejectedError
from function.selectors.limits import MAX_BRACKETS
from function.selectors.values import INT_RANGE, UINT_RANGE, Uint, Value

_KEYWORDS = {"true": True, "false": False, "null": None}
_OPERAND_ENDS = {"IDENT", "INT_LIT", "UINT_LIT", "FLOAT_LIT", "STRING_LIT"}
_CLOSING = {")", "]", "}"}
_SIMPLE_ESCAPES = dict(zip("abfnrtv\"'\\?`", "\a\b\f\n\r\t\v\"'\\?`", strict=True))
_ESCAPE = re.compile(
    r"(\\(?:[0-3][0-7]{2}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.))", re.DOTALL
)


class Signs(PostLex):
    """Make a lone `-` before a number part of it, since -9223372036854775808 has no positive."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        minuses: list[Token] = []
        after_operand = False
        for token in _within_bracket_limit(stream):
            if token == "-" and not after_operand:
                minuses.append(token)
                continue
            if len(minuses) == 1 and token.type in ("INT_LIT", "FLOAT_LIT"):
                start = minuses.pop().start_pos
                token = token.update(value=f"-{token}")
                token.start_pos = start
            yield from minuses
            yield token
            minuses = []
            after_operand = token.type in _OPERAND_ENDS or token in _CLOSING or token in _KEYWORDS
        yield from minuses


def _within_bracket_limit(stream: Iterator[Token]) -> Iterator[Token]:
    depth = 0
    for token in stream:
        if depth > MAX_BRACKETS and token not in _CLOSING:
            raise RejectedError(
                f"brackets nest more than {MAX_BRACKETS} deep", "remove some of the nesting"
            )
        depth += (token in ("(", "[", "{")) - (token in _CLOSING)
        yield token


def literal_value(token: Token) -> Value:
    match token.type:
        case "STRING_LIT":
            return _text(token)
        case "INT_LIT":
            return _integer(token, INT_RANGE)
        case "UINT_LIT":
            return Uint(_integer(token[:-1], UINT_RANGE))
        case "FLOAT_LIT":
            if math.isinf(float(token)):
                raise _too_large(token)
            return float(token)
    return _KEYWORDS[token]


def _integer(text: str, allowed: range) -> int:
    digits = text.removeprefix("-").removeprefix("0x").lstrip("0") or "0"
    # 21 digits are already out of range, and Python refuses to read thousands.
    magnitude = int(digits[:21], 16 if "0x" in text else 10)
    number = -magnitude if text.startswith("-") else magnitude
    if number not in allowed:
        raise _too_large(text)
    return number


def _too_large(text: str) -> RejectedError:
    return RejectedError(f"the number {text[:30]} does not fit in 64 bits", "use a smaller number")


def _text(token: str) -> str | bytes:
    quoted = token.lstrip("bBrR")
    prefix = token.removesuffix(quoted).lower()
    quotes = 3 if quoted.startswith(('"""', "'''")) else 1
    body = re.sub(r"\r\n?", "\n", quoted[quotes:-quotes])
    is_bytes = "b" in prefix
    # Plain text and escapes alternate.
    pieces = [body] if "r" in prefix else _ESCAPE.split(body)
    data = b"".join(
        _unescape(piece, is_bytes) if position % 2 else piece.encode()
        for position, piece in enumerate(pieces)
    )
    return data if is_bytes else data.decode()


def _unescape(escape: str, is_bytes: bool) -> bytes:
    letter = escape[1]
    if letter in _SIMPLE_ESCAPES:
        return _SIMPLE_ESCAPES[letter].encode()
    if len(escape) > 2:
        code = int(escape[1:], 8) if letter.isdigit() else int(escape[2:], 16)
        if is_bytes and letter not in "uU":
            return bytes([code])
        if not is_bytes and code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF:
            return chr(code).encode()
    raise RejectedError(
        f"`{escape}` is not a valid escape in a CEL string",
        'double the backslash, or use a raw string such as r"\\d+"',
    )
