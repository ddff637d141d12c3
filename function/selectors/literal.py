"""Put users' text into a selector so that it stays text."""

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def cel_string(text: str) -> str:
    """`text` as a CEL string literal, in printable ASCII."""
    return f'"{"".join(map(_escape, text))}"'


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if " " <= character <= "~":
        return character
    if "\ud800" <= character <= "\udfff":
        # CEL cannot spell half a surrogate pair. Kubernetes decodes one to U+FFFD too.
        return "\\ufffd"
    return f"\\u{ord(character):04x}" if character <= "\uffff" else f"\\U{ord(character):08x}"
