"""The pieces that messages are made of."""

import difflib
import re
from collections.abc import Iterable

from function.selectors.literal import cel_string
from function.selectors.numbers import format_double
from function.selectors.tree import Node
from function.selectors.values import ABSENT, Map, Maybe, Value, type_name

MAX_MESSAGE = 300

_NOUNS = {"semver": "version", "any": "attribute", "bytes": "byte string"}
_DOMAIN_PREFIX = re.compile(
    r"""device\.(attributes|capacity)\[("[^"]*"|'[^']*')\]\.(?=\w++(?!\())"""
)


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def one_line(text: str) -> str:
    """A message as it leaves the package: bounded, and with nothing that a terminal acts on."""
    printable = (c if c.isprintable() else ascii(c)[1:-1] for c in text[: MAX_MESSAGE + 1])
    return shorten("".join(printable), MAX_MESSAGE)


def source(node: Node) -> str:
    return " ".join(line.strip() for line in node.text.splitlines())


def clause(node: Node) -> str:
    """A part of the selector, less the `device.attributes["..."].` that would crowd it out."""
    return f"`{shorten(_DOMAIN_PREFIX.sub('', source(node)), 100)}`"


def a(type_: object) -> str:
    noun = _NOUNS.get(str(type_), str(type_))
    return f"an {noun}" if noun[0] in "aeio" else f"a {noun}"


def show(value: Value, nested: bool = False) -> str:
    if isinstance(value, str):
        return cel_string(shorten(value, 70))
    if isinstance(value, bool) or value is None:
        return {True: "true", False: "false", None: "null"}[value]
    if isinstance(value, float):
        return format_double(value)
    if isinstance(value, tuple) and not nested:
        return shorten(f"[{', '.join(show(item, nested=True) for item in value[:40])}]", 80)
    if isinstance(value, Maybe) and not nested and not isinstance(value.value, Exception):
        return "empty" if value.value is ABSENT else show(value.value, nested=True)
    if isinstance(value, tuple | Map | Maybe):
        return a(type_name(value))
    return shorten(str(value), 70)


def listing(names: Iterable[str]) -> str:
    return shorten(", ".join(sorted(names)), 150)


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a misspelling of."""
    by_lowercase = {candidate.lower(): candidate for candidate in sorted(candidates)}
    close = difflib.get_close_matches(name[:70].lower(), by_lowercase, n=1, cutoff=0.75)
    return by_lowercase[close[0]] if close else None
