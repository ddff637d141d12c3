"""The tables in data/, and whatever rows the operator adds to them."""

import csv
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

EXTRA_FOLDER = "GPUPOOLS_CATALOGUE"
_SHIPPED = Path(__file__).with_name("data")
_Words = BeforeValidator(str.split)


class CatalogueError(Exception):
    """An added table cannot be used."""


class Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    source: str = ""


class Gpu(Row):
    gpu: str
    vendor: str
    product_name: str
    architecture: str = ""
    compute_capability: str = ""
    memory_mib: int
    confirmed: bool = True


class Partition(Row):
    gpu: str
    profile: str
    instances: int
    memory_mib: int | None = None
    compute_slices: int
    gpu_compute_slices: int
    memory_slices: int
    starts: Annotated[tuple[int, ...], _Words]


class MachineType(Row):
    cloud: str
    machine: str
    architecture: Literal["amd64", "arm64"] = "amd64"
    vcpus: int | None = None
    vendor: str = ""
    model: str = ""
    count: int = 0
    nominal_gib: int | None = None
    gpus: Annotated[tuple[str, ...], _Words] = ()
    seen_mib: int | None = None
    accelerator_type: str = ""
    fabric: str = ""
    fabric_devices: int | None = None
    needs_nvlink_off: bool = False
    confirmed: bool = True


class Family(Row):
    """Machines with no GPU, which are too many to list."""

    cloud: str
    pattern: re.Pattern[str]
    architecture: Literal["amd64", "arm64"]
    vcpus: int | None = None
    vcpu_factor: int = 1

    def machine(self, name: str) -> MachineType | None:
        if not (match := self.pattern.fullmatch(name)):
            return None
        vcpus = int(match.groupdict().get("vcpus") or self.vcpus or 0) * self.vcpu_factor
        return MachineType(
            cloud=self.cloud, machine=name, architecture=self.architecture, vcpus=vcpus or None
        )


R = TypeVar("R", bound=Row)


class Catalogue:
    def __init__(self, *folders: Path) -> None:
        """A later folder's rows replace an earlier one's for the same machine, GPU or profile."""
        self.machines: dict[tuple[str, str], list[MachineType]] = {}
        self.gpus: dict[str, Gpu] = {}
        self.partitions: dict[str, dict[str, Partition]] = {}
        self._families: list[Family] = []
        for folder in folders:
            machines = defaultdict(list)
            for machine in _rows(folder / "machines.csv", MachineType):
                machines[machine.cloud, machine.machine].append(machine)
            self.machines |= machines
            self.gpus |= {gpu.gpu: gpu for gpu in _rows(folder / "gpus.csv", Gpu)}
            for partition in _rows(folder / "partitions.csv", Partition):
                self.partitions.setdefault(partition.gpu, {})[partition.profile] = partition
            self._families[:0] = _rows(folder / "families.csv", Family)
        self._wildcards = [key for key in self.machines if "*" in key[1]]

    def find(self, cloud: str, name: str) -> list[MachineType]:
        """One row, or one for each accelerator that can be attached, or none if unknown."""
        if (cloud, name) in self.machines:
            return self.machines[cloud, name]
        for key in self._wildcards:
            if key[0] == cloud and fnmatchcase(name, key[1]):
                return self.machines[key]
        found = (family.machine(name) for family in self._families if family.cloud == cloud)
        return next(([machine] for machine in found if machine), [])

    def names(self, cloud: str) -> list[str]:
        return [machine for of, machine in self.machines if of == cloud]

    def gpus_of(self, machine: MachineType) -> tuple[Gpu, ...]:
        return tuple(self.gpus[name] for name in machine.gpus if name in self.gpus)

    def profiles(self, gpus: tuple[Gpu, ...]) -> dict[str, Partition]:
        """What any of these models can be cut into."""
        return {name: row for gpu in gpus for name, row in self.partitions.get(gpu.gpu, {}).items()}


@cache
def catalogue() -> Catalogue:
    """Read once, so that a process gives one answer for its whole life."""
    if not (extra := os.environ.get(EXTRA_FOLDER)):
        return Catalogue(_SHIPPED)
    if not Path(extra).is_dir():
        raise CatalogueError(f"{EXTRA_FOLDER} is {extra}, which is not a folder")
    return Catalogue(_SHIPPED, Path(extra))


def _rows(path: Path, row: type[R]) -> Iterator[R]:
    if not path.exists():
        return
    table = csv.DictReader(path.read_text("utf-8-sig", "replace").splitlines(), restkey="surplus")
    for cells in table:
        try:
            yield row.model_validate({name: cell for name, cell in cells.items() if cell})
        except ValidationError as invalid:
            first = invalid.errors()[0]
            where = f"{path}:{table.line_num}: column {first['loc'][0]}"
            raise CatalogueError(f"{where}: {first['msg']}") from None
