"""The string and regular expression libraries, where Go's differ from Python's."""

import re
import string
from typing import Any

import re2  # type: ignore[import-untyped]

from function.selectors.errors import EvaluationError, UnjudgedError
from function.selectors.limits import spend
from function.selectors.values import Items, NoOverloadError, in_order

_TO_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_TO_UPPER = str.maketrans(string.ascii_lowercase, string.ascii_uppercase)
_QUOTED = str.maketrans(
    {raw: f"\\{letter}" for raw, letter in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}
)
# Unicode's White_Space. Python's str.strip() also takes \x1c to \x1f.
_SPACES = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)

# `\C`, and a group name that is not ASCII.
_ONLY_RE2_ACCEPTS = re.compile(r"\\C|\(\?P?<\w*+[^\x00-\x7f]", re.ASCII)
_RE2 = re2.Options()
_RE2.log_errors = False
_RE2.never_capture = True
_RE2.max_mem = 256 * 1024  # re2 keeps the last 128 patterns, each with this much.


def lower_ascii(text: str) -> str:
    return text.translate(_TO_LOWER)


def upper_ascii(text: str) -> str:
    return text.translate(_TO_UPPER)


def trim(text: str) -> str:
    return text.strip(_SPACES)


def quote(text: str) -> str:
    return f'"{text.translate(_QUOTED)}"'


def char_at(text: str, position: int) -> str:
    return substring(text, position)[:1]


def substring(text: str, start: int, end: int | None = None) -> str:
    end = len(text) if end is None else end
    if not 0 <= start <= end <= len(text):
        raise _out_of_range(text, end if 0 <= start <= len(text) else start)
    return text[start:end]


def index_of(text: str, part: str, start: int = 0) -> int:
    if not part:
        return start
    if start < 0:
        raise _out_of_range(text, start)
    return text.find(part, start)


def last_index_of(text: str, part: str, start: int | None = None) -> int:
    if start is None:
        return text.rfind(part)
    if not part:
        return start
    if start < 0:
        raise _out_of_range(text, start)
    return text.rfind(part, 0, start + len(part)) if start < len(text) else -1


def _out_of_range(text: str, position: int) -> EvaluationError:
    return EvaluationError(
        f"position {position} is out of range in a string of {len(text)} characters",
        "check size() first",
    )


def replace(text: str, old: str, new: str, limit: int = -1) -> str:
    count = text.count(old) if limit < 0 else min(limit, text.count(old))
    spend(count * len(new) // 10)
    return text.replace(old, new, count)


def split(text: str, separator: str, limit: int = -1) -> Items:
    pieces = text.count(separator) + 1 if separator else len(text)
    pieces = pieces if limit < 0 else min(limit, pieces)
    spend(pieces)
    if not pieces:
        return ()
    if separator:
        return tuple(text.split(separator, pieces - 1))
    return (*text[: pieces - 1], text[pieces - 1 :])


def join(items: Items, separator: str = "") -> str:
    spend(len(items))
    if not all(isinstance(item, str) for item in items):
        raise NoOverloadError(items)
    spend(sum(len(item) + len(separator) for item in items) // 10)
    return separator.join(in_order(items))


def compile_pattern(pattern: str) -> Any:
    """RE2 reads Go's syntax, but for a few corners that we leave unjudged."""
    # Parsing a Unicode class copies hundreds of ranges.
    spend(10 + len(pattern) + 200 * pattern.lower().count("\\p"))
    if _ONLY_RE2_ACCEPTS.search(pattern) or pattern.count("(") > 250:
        raise UnjudgedError("the regular expression uses a corner where Go's may differ from RE2")
    try:
        compiled = re2.compile(pattern.encode(), _RE2)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        if any(sign in reason for sign in ("too large", "\\p", "\\P", "named capture")):
            raise UnjudgedError(f"we cannot compile the regular expression: {reason}") from None
        raise EvaluationError(
            f"invalid regular expression: {reason}",
            "use RE2 syntax, which has no lookaround and no backreferences",
        ) from None
    spend(compiled.programsize // 10)
    return compiled


def find_all(text: str, pattern: str, limit: int = -1) -> Items:
    compiled, data = compile_pattern(pattern), text.encode()
    if "\\B" in pattern and not text.isascii():
        raise UnjudgedError("we do not evaluate `\\B` on text that is not ASCII")
    found: list[str] = []
    position, previous_end = 0, -1
    while len(found) != limit and position <= len(data):
        spend(2 + (len(data) - position) * compiled.programsize // 200)
        match = compiled.search(data, position)
        if not match:
            break
        start, end = match.span()
        if end != previous_end:  # Go drops an empty match that touches the one before.
            found.append(data[start:end].decode())
        position, previous_end = max(end, _next_character(data, position)), end
    return tuple(found)


def _next_character(data: bytes, position: int) -> int:
    character = data[position : position + 4].decode(errors="ignore")[:1]
    return position + (len(character.encode()) or 1)


def find(text: str, pattern: str) -> str:
    return "".join(find_all(text, pattern, 1))


def matches(text: str, pattern: str) -> bool:
    return bool(find_all(text, pattern, 1))
