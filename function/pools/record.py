"""The record: a Pool as JSON, in an annotation on its managed resource.

It is what lets a pool outlive its class and its entry, and what an edit is compared with. Three
rules keep it readable across releases, in both directions:

- An older version is migrated as it is read, so nothing else ever sees one.
- A key that this release does not know is kept, at any depth, and otherwise ignored.
- A release raises the version only for a pool that an earlier one would render wrongly. A version
  from the future is unreadable, which freezes the XR.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from function.core import names
from function.core.objects import Json
from function.pools.model import Pool

VERSION = 2


def _from_version_1(fields: Json) -> Json:
    """A pool could not be renamed, and it keeps the defaults that it was made with."""
    named = {"id": fields.get("name"), "originalName": fields.get("name")}
    return fields | named | {"respectsDisruptionBudgets": False, "learnsZoneCount": False}


_MIGRATIONS: dict[int, Callable[[Json], Json]] = {1: _from_version_1}


@dataclass(frozen=True, slots=True)
class Record:
    pool: Pool
    text: str
    """Exactly as it is stored."""
    fields: Json
    """Migrated, and with the keys that Pool lacks."""


def read(text: str) -> Record | None:
    try:
        fields = json.loads(text)
        version = fields["version"]
        if version not in (*_MIGRATIONS, VERSION):
            return None
        for step in range(version, VERSION):
            fields = _MIGRATIONS[step](fields)
        return Record(Pool.model_validate(fields, extra="ignore"), text, fields)
    except (ValueError, TypeError, KeyError, RecursionError):
        return None


def write(pool: Pool, stored: Record | None) -> str:
    """The stored text if nothing has changed, so that an upgrade alone rewrites no record."""
    if stored and stored.pool == pool:
        return stored.text
    fields = _known(pool)
    if stored:
        fields = _with_unknown_keys(fields, _known(stored.pool), stored.fields)
    return names.canonical_json(fields | {"version": VERSION})


def _known(pool: Pool) -> Json:
    return pool.model_dump(by_alias=True, exclude_defaults=True)


def _with_unknown_keys(new: Any, old: Any, stored: Any) -> Any:
    """`new`, plus whatever `stored` had that reading it as `old` left out."""
    if new == old:
        return stored
    if not all(isinstance(value, dict) for value in (new, old, stored)):
        return new
    unknown = {key: value for key, value in stored.items() if key not in old}
    known = {key: _with_unknown_keys(new[key], old.get(key), stored.get(key)) for key in new}
    return unknown | known
