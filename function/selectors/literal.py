"""Put users' text into a selector so that it stays text."""

import re

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def as_received(text: str) -> str:
    """`text` as the API server decodes it: half a surrogate pair becomes U+FFFD."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def cel_string(text: str) -> str:
    """`text` as a CEL string literal, in printable ASCII."""
    return f'"{"".join(map(_escape, as_received(text)))}"'


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if " " <= character <= "~":
        return character
    return f"\\u{ord(character):04x}" if character <= "\uffff" else f"\\U{ord(character):08x}"
