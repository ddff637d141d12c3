"""Semantic versions, as Kubernetes reads them from device attributes and selectors."""

import re
from dataclasses import dataclass
from functools import total_ordering
from typing import Self

_UINT64_MAX = 2**64 - 1
_NUMBER = re.compile(r"0|[1-9][0-9]{0,19}")
_IDENTIFIERS = r"[0-9A-Za-z-]++(?:\.[0-9A-Za-z-]++)*+"
_GRAMMAR = re.compile(
    rf"([0-9]++)\.([0-9]++)\.([0-9]++)(?:-({_IDENTIFIERS}))?(?:\+({_IDENTIFIERS}))?"
)


@total_ordering
@dataclass(frozen=True, eq=False, slots=True)
class Version:
    """A version. Equality and order ignore build metadata, as semver.org says."""

    major: int
    minor: int
    patch: int
    prerelease: tuple[str, ...] = ()
    build: str = ""

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read strict semver: three numbers, no leading zeros and no `v`."""
        parts = _GRAMMAR.fullmatch(text)
        if not parts:
            raise ValueError(f"{text[:70]!r} is not a semantic version such as 1.2.3")
        major, minor, patch, dashed, build = parts.groups("")
        prerelease = tuple(dashed.split(".")) if dashed else ()
        for number in (major, minor, patch, *filter(str.isdigit, prerelease)):
            if not _NUMBER.fullmatch(number) or int(number) > _UINT64_MAX:
                flaw = "has a leading zero" if number.startswith("0") else "is too large"
                raise ValueError(f"{text[:70]!r} is not a semantic version: {number[:24]} {flaw}")
        return cls(int(major), int(minor), int(patch), prerelease, build)

    @classmethod
    def normalize(cls, text: str) -> Self:
        """Read as `semver(text, true)` does: allow a `v`, leading zeros and missing numbers."""
        parts = [_without_leading_zeros(part) for part in text.removeprefix("v").split(".", 2)]
        if len(parts) < 3 and ("+" in parts[-1] or "-" in parts[-1]):
            raise ValueError(f"{text[:70]!r} needs all three numbers before its suffix")
        return cls.parse(".".join([*parts, "0", "0"][:3]))

    def _precedence(self) -> tuple[int, int, int, bool, tuple[tuple[bool, int, str], ...]]:
        identifiers = tuple(
            (False, int(part), "") if part.isdigit() else (True, 0, part)
            for part in self.prerelease
        )
        return self.major, self.minor, self.patch, not identifiers, identifiers

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Version) and self._precedence() == other._precedence()

    def __lt__(self, other: Self) -> bool:
        return self._precedence() < other._precedence()

    def __hash__(self) -> int:
        return hash(self._precedence())

    def __str__(self) -> str:
        prerelease = f"-{'.'.join(self.prerelease)}" if self.prerelease else ""
        build = f"+{self.build}" if self.build else ""
        return f"{self.major}.{self.minor}.{self.patch}{prerelease}{build}"


def _without_leading_zeros(part: str) -> str:
    if len(part) <= 1:
        return part
    stripped = part.lstrip("0")
    return stripped if stripped[:1].isdigit() else f"0{stripped}"
