"""What the XR's last status says, for the few things that outlive every resource.

Anybody may have written it, and a restore loses it. So whatever cannot be read is passed over, and
nothing that is deleted depends on it being there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

from pydantic import ValidationError

from function.api.status import DepartedPool, PoolStatus, StatusModel
from function.core.objects import Json

StatusT = TypeVar("StatusT", bound=StatusModel)
_NOT_READ_BACK = ("devices", "pod", "accelerator")


@dataclass(frozen=True, slots=True)
class Memory:
    pools: dict[str, PoolStatus]
    """By id."""
    terminating: list[DepartedPool]
    orphaned: list[DepartedPool]


def remembered(status: Json) -> Memory:
    pools = _entries(PoolStatus, status.get("schedulablePools"))
    return Memory(
        {pool.id or pool.name: pool for pool in pools},
        list(_entries(DepartedPool, status.get("terminatingPools"))),
        list(_entries(DepartedPool, status.get("orphanedPools"))),
    )


def _entries(model: type[StatusT], entries: object) -> Iterator[StatusT]:
    for entry in entries if isinstance(entries, list) else ():
        if isinstance(entry, dict):
            fields = {name: value for name, value in entry.items() if name not in _NOT_READ_BACK}
            try:
                yield model.model_validate(fields, extra="ignore")
            except ValidationError:
                continue
