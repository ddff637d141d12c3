"""gpu.intel.com. It rebinds to VFIO only for a class of one name, so we offer whole cards."""

from collections.abc import Iterator

from function.dra.dialects.charts import Install
from function.dra.dialects.dialect import PCI_KEYS, Dialect, Published, Variant

_PUBLISHED = Published(
    {**dict.fromkeys(("model", "family", "driver", "pciId"), str), "sriov": bool},
    frozenset({"memory", "millicores"}),
    PCI_KEYS | {"type", "health", "pciAddress", "pciRoot"},
)


class Intel(Dialect):
    vendor = "intel"
    card_keys = {"memory": "memory"}
    installed_classes = {"gpu.intel.com": {}, "gpu-vfio.intel.com": {}}

    def published(self, variant: Variant) -> Published:
        return _PUBLISHED

    def prerequisites(self, install: Install) -> Iterator[str]:
        yield "Intel's GPU resource driver, privileged or with xpumd: else it reports no memory"
