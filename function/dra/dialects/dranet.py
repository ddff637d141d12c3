"""dra.net, for network cards. Every key is optional. Only AWS's build of it makes a class."""

from collections.abc import Iterator

from function.core.problems import Problem
from function.dra.dialects.charts import Chart, Install
from function.dra.dialects.dialect import Dialect, Entry, Published, Tests, Variant
from function.hardware.checks import mismatch

EFA_CLASS = "efa.networking.k8s.aws"
_EFA = {"dra.net/pciDevice": "Elastic Fabric Adapter (EFA)"}
_TEXT = ("pciVendor", "pciDevice", "pciSubsystem", "encapsulation", "type")
_FLAGS = ("rdma", "sriov", "isSriovVf", "virtual")
_PER_CARD = "ifName mac pciAddress alias state ipv4 ipv6 rdmaDevice numaNode mtu sriovVfs ebpf"
_PUBLISHED = Published(
    {f"dra.net/{name}": str for name in _TEXT} | {f"dra.net/{name}": bool for name in _FLAGS},
    incidental=frozenset(
        {f"dra.net/{name}" for name in (*_PER_CARD.split(), "tcFilterNames", "tcxProgramNames")}
        | {"resource.kubernetes.io/pcieRoot"}
    ),
)


class Dranet(Dialect):
    installed_classes = {EFA_CLASS: _EFA}
    qualifies_keys = True

    def published(self, variant: Variant) -> Published:
        return _PUBLISHED

    def publishes(self, key: str, variant: Variant) -> bool:
        return key in _PUBLISHED or ".dra.net/" in key  # Each cloud adds a domain of its own.

    def implied(self, entry: Entry) -> Tests:
        # Without this, our class would also hand out the node's ordinary network cards.
        return _EFA if entry.spec.device_class_name == EFA_CLASS else {}

    def fabric(self, entry: Entry) -> str | None:
        return "EFA" if self.implied(entry) else None

    def check(self, entry: Entry) -> Iterator[Problem]:
        if not (self.fabric(entry) and (machine := entry.machine)):
            return
        most = machine.fabric_devices if machine.fabric != "None" else 0
        if most is not None and entry.spec.count > most:
            message = f"{machine.machine} has {most} EFA devices, not {entry.spec.count}"
            fix = "correct the count"
            yield mismatch(entry.at / "count", message, fix, confirmed=machine.confirmed)

    def charts(self, install: Install) -> list[Chart]:
        if EFA_CLASS not in install.class_names:
            return []
        # This chart takes no affinity of ours, so a label confines it.
        values = {"nodeSelector": install.node_selector, "tolerations": install.tolerations}
        repository = "https://aws.github.io/eks-charts"
        return [Chart("aws-dranet", repository, "1.0.0", "kube-system", values)]

    def prerequisites(self, install: Install) -> Iterator[str]:
        if EFA_CLASS not in install.class_names:
            yield "DRANET, or the cloud's managed build of it"
