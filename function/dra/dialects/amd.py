"""gpu.amd.com. Its own DeviceClass matches whole cards and partitions alike."""

import re
from collections.abc import Iterator, Mapping

from function.core.problems import Problem, Reason
from function.dra.dialects.charts import Chart, Install
from function.dra.dialects.dialect import (
    PCI_KEYS,
    WHOLE,
    Counters,
    Dialect,
    Entry,
    Published,
    Tests,
    Variant,
)
from function.selectors.device import Device
from function.selectors.quantity import Quantity
from function.selectors.semver import Version

_PARTS = {"dpx": 2, "qpx": 4, "cpx": 8}
_PROFILE = re.compile(f"({'|'.join(_PARTS)})[-_]?(nps[1248])")

_MODEL: dict[str, type] = {"type": str, "productName": str, "driverVersion": Version}
_SIZES = frozenset({"memory", "computeUnits", "simdUnits"})
_BY_RELEASE = PCI_KEYS | {"cardIndex", "renderIndex", "family", "driverSrcVersion", "numaNode"}
_BY_RELEASE |= {"driverVersionFull", "deviceID", "partitionProfile"}
_CARD = Published(_MODEL, _SIZES, _BY_RELEASE | {"pciAddr"})
_PARTITION = Published(_MODEL, _SIZES, _BY_RELEASE | {"parentPciAddr", "parentDeviceID"})


class Amd(Dialect):
    vendor = "amd"
    card_keys = {"product_name": "productName", "memory": "memory"}
    installed_classes = {"gpu.amd.com": {}}
    profile_example = "dpx_nps1"

    def profile(self, text: str) -> str | None:
        match = _PROFILE.fullmatch(text.lower())
        return match and f"{match[1]}_{match[2]}"

    def published(self, variant: Variant) -> Published:
        return _PARTITION if variant.partition else _CARD

    def tests(self, variant: Variant) -> Tests:
        if variant.partition:
            return {"type": "amdgpu-partition", "partitionProfile": variant.partition}
        return {"type": "amdgpu"}

    def variant_of(self, device: Device) -> Variant | None:
        if device.attributes.get("type") == "amdgpu-partition":
            return Variant(str(device.attributes.get("partitionProfile", "")))
        return WHOLE if device.attributes.get("type") == "amdgpu" else None

    def capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        if not variant.partition:
            return entry.capacity
        parts = _PARTS[variant.partition[:3]]
        return {key: Quantity.of(size.value // parts) for key, size in entry.capacity.items()}

    def placements(self, entry: Entry, variant: Variant) -> tuple[Counters, list[Counters]]:
        parts = _PARTS.get(variant.partition[:3], 1)
        return {"eighths": 8}, [{"eighths": 8 // parts}] * parts

    def check(self, entry: Entry) -> Iterator[Problem]:
        if entry.spec.partitions:
            message = "the driver publishes partitions, but does not cut them"
            fix = "set each card's mode beforehand; a card that is cut is not offered whole"
            yield (entry.at / "partitions").notice(Reason.PREREQUISITE, message, fix)

    def charts(self, install: Install) -> list[Chart]:
        values = {
            "kubeletPlugin": {"affinity": install.affinity, "tolerations": install.tolerations}
        }
        repository = "https://rocm.github.io/k8s-gpu-dra-driver"
        return [Chart("k8s-gpu-dra-driver", repository, "v1.0.1", "amd-dra-driver", values)]

    def prerequisites(self, install: Install) -> Iterator[str]:
        yield "the amdgpu kernel driver, from the node image or AMD's GPU operator"
