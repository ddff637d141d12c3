"""dra.cpu. By default a device is a NUMA node, and a claim takes some of its cores."""

from collections.abc import Iterator, Mapping

from function.api.devices import DeviceRequest
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.dra.dialects.charts import Chart, Install
from function.dra.dialects.dialect import (
    CONSUMABLE_CAPACITY,
    Dialect,
    Entry,
    Gates,
    Published,
    Variant,
    doubling,
    unsupported,
)
from function.hardware.catalogue import MachineType
from function.hardware.checks import mismatch
from function.selectors.quantity import Quantity

CORES = "dra.cpu/cpu"
RESERVED = 2
_TOPOLOGY = ("numCPUs", "socketID", "numaNodeID", "cpuID", "coreID", "cacheL3ID")
_PUBLISHED = Published(
    {"dra.cpu/smtEnabled": bool, "dra.cpu/coreType": str},
    frozenset({CORES}),
    frozenset(
        {f"dra.cpu/{name}" for name in _TOPOLOGY}
        | {"dra.net/numaNode", "resource.kubernetes.io/numaNode"}
    ),
)


def _cores(entry: Entry) -> int:
    """In one device. Zero in the driver's other mode, where each core is a device."""
    return int(entry.capacity[CORES].value) if CORES in entry.capacity else 0


class Cpu(Dialect):
    installed_classes = {"dra.cpu": {}}
    qualifies_keys = True
    divisible = CORES

    def published(self, variant: Variant) -> Published:
        return _PUBLISHED

    def identifying_capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        return {}  # The reserved cores make a machine's groups unequal.

    def cores_of(self, machine: MachineType) -> Json | None:
        if (cores := (machine.vcpus or 0) - RESERVED) < 1:
            return None
        entry = {"name": "cpu", "driver": self.driver, "deviceClassName": self.driver}
        return entry | {"capacity": {"cpu": {"value": str(cores)}}}

    def amounts(self, entry: Entry) -> list[int]:
        # A claim that leaves no core for the node's other pods binds, and then cannot start.
        return doubling(min(max(_cores(entry) - 1, 1), 999)) if _cores(entry) else []

    def check(self, entry: Entry) -> Iterator[Problem]:
        declared = max(_cores(entry), 1) * entry.spec.count
        if (machine := entry.machine) and machine.vcpus and declared > machine.vcpus - RESERVED:
            most = max(machine.vcpus - RESERVED, 0)
            message = (
                f"the driver keeps {RESERVED} of {machine.vcpus} vCPUs, so it will publish {most} "
                f"cores, not {declared}"
            )
            fix = f"declare {most} in all" if most else "choose a larger machine"
            yield mismatch(entry.at / "capacity" / "cpu", message, fix, confirmed=machine.confirmed)

    def check_request(self, entry: Entry, request: DeviceRequest, at: At) -> Iterator[Problem]:
        if not _cores(entry):
            return
        asked = {self.spell(key): text for key, text in request.capacity.items()}
        cores = Quantity.parse(asked[CORES]).value if CORES in asked else _cores(entry)
        fix = f'ask for capacity: {{cpu: "{self.amounts(entry)[-1]}"}} or fewer'
        if cores.denominator != 1 or not cores:
            yield unsupported(at / "capacity", "the driver hands out whole cores", fix)
        elif cores == _cores(entry) and request.count == entry.spec.count:
            message = "a claim for every core binds, but the driver then refuses to start the pod"
            yield (at / "capacity").warning(Reason.PREREQUISITE, message, fix)

    def gates(self, entry: Entry, variant: Variant) -> Gates:
        return Gates(frozenset({CONSUMABLE_CAPACITY} if _cores(entry) else ()))

    def charts(self, install: Install) -> list[Chart]:
        values = {
            "affinity": install.affinity,
            "tolerations": install.tolerations,
            "driverConfig": {"reservedCPUs": f"0-{RESERVED - 1}"},
        }
        repository = "oci://registry.k8s.io/dra-driver-cpu/charts"
        return [Chart("dra-driver-cpu", repository, "0.3.0", "dra-driver-cpu", values)]
