"""The semver library."""

from function.selectors.errors import EvaluationError
from function.selectors.limits import spend
from function.selectors.literal import cel_string
from function.selectors.semver import Version


def parse(text: str, normalize: bool = False) -> Version:
    spend(3 + len(text))
    try:
        return Version.normalize(text) if normalize else Version.parse(text)
    except ValueError as error:
        call = semver_call(text)
        fix = f"pass true as the second argument: {call}" if call else "write three numbers"
        raise EvaluationError(str(error), fix) from None


def semver_call(text: str) -> str:
    """The call that reads `text` as a version, or nothing if none does."""
    for read, flag in ((Version.parse, ""), (Version.normalize, ", true")):
        try:
            read(text)
        except ValueError:
            continue
        return f"semver({cel_string(text)}{flag})"
    return ""


def compare(left: Version, right: Version) -> int:
    return (left > right) - (left < right)


def signed(number: int) -> int:
    """A version's numbers are unsigned, and Kubernetes lets them wrap."""
    return number - 2**64 if number >= 2**63 else number
