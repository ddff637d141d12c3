"""gpu.nvidia.com. A device goes to one claim, so pods share it only by sharing that claim."""

from collections.abc import Iterator, Mapping

from function.api.devices import DeviceRequest, Share
from function.core.limits import MIB
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.dra.dialects import mig
from function.dra.dialects.charts import Chart, Install
from function.dra.dialects.dialect import (
    PARTITIONABLE_DEVICES,
    PCI_KEYS,
    Counters,
    Dialect,
    Entry,
    Gates,
    Published,
    Terms,
    Tests,
    Variant,
    unsupported,
)
from function.selectors.device import Device
from function.selectors.quantity import Quantity
from function.selectors.semver import Version

_MODEL: dict[str, type] = {
    **dict.fromkeys(("type", "productName", "brand", "architecture", "addressingMode"), str),
    **dict.fromkeys(("cudaComputeCapability", "driverVersion", "cudaDriverVersion"), Version),
}
_PLACE = PCI_KEYS | {"uuid", "resource.kubernetes.io/numaNode"}
_ENGINES = {"multiprocessors", "copyEngines", "decoders", "encoders", "jpegEngines", "ofaEngines"}
_PUBLISHED = {
    "gpu": Published(_MODEL, frozenset({"memory"}), _PLACE | _ENGINES | {"gpuModuleID"}),
    "mig": Published(
        _MODEL | {"profile": str}, frozenset({"memory", *_ENGINES}), _PLACE | {"parentUUID"}
    ),
    # Its productName comes from the PCI database, in another spelling.
    "vfio": Published(
        dict.fromkeys(("type", "deviceID", "vendorID"), str),
        incidental=_PLACE | {"productName", "iommuFDEnabled", "addressableMemory", "gpuModuleID"},
    ),
}
_CLASSES = {"gpu": "gpu.nvidia.com", "mig": "mig.nvidia.com", "vfio": "vfio.gpu.nvidia.com"}
_STRATEGY_GATES = {"MPS": "MPSSupport", "TimeSlicing": "TimeSlicingSettings"}
_DYNAMIC_MIG, _PASSTHROUGH = "DynamicMIG", "PassthroughSupport"
_OPERATOR_ROOT = "/run/nvidia/driver"


def _type(variant: Variant) -> str:
    return "vfio" if variant.passthrough else "mig" if variant.partition else "gpu"


def _cuts_on_demand(entry: Entry) -> bool:
    return bool(entry.spec.partitions) and entry.spec.partitioning != "Static"


class Nvidia(Dialect):
    vendor = "nvidia"
    card_keys = {
        "product_name": "productName",
        "architecture": "architecture",
        "compute_capability": "cudaComputeCapability",
        "memory": "memory",
    }
    installed_classes = {name: {"type": kind} for kind, name in _CLASSES.items()}
    profile_example = "1g.10gb"
    strategies = ("MPS", "TimeSlicing")
    has_passthrough = True
    exclusive_gates = (
        frozenset({_DYNAMIC_MIG, _STRATEGY_GATES["MPS"]}),
        frozenset({_DYNAMIC_MIG, _PASSTHROUGH}),
    )

    def profile(self, text: str) -> str | None:
        return mig.profile(text)

    def profile_slug(self, profile: str) -> str:
        return mig.slug(profile)

    def published(self, variant: Variant) -> Published:
        return _PUBLISHED[_type(variant)]

    def tests(self, variant: Variant) -> Tests:
        profile = {"profile": variant.partition} if variant.partition else {}
        return {"type": _type(variant)} | profile

    def variant_of(self, device: Device) -> Variant | None:
        kind, profile = device.attributes.get("type"), str(device.attributes.get("profile", ""))
        return Variant(profile, passthrough=kind == "vfio") if kind in _CLASSES else None

    def capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        if variant.partition:
            memory = mig.memory(entry, variant.partition)
            return {"memory": memory} if memory else {}
        known = dict(super().capacity(entry, variant))
        if "memory" in known and _cuts_on_demand(entry) and (largest := mig.largest_memory(entry)):
            known["memory"] = min(known["memory"], largest)  # What dynamic MIG makes of a card.
        return known

    def placements(self, entry: Entry, variant: Variant) -> tuple[Counters, list[Counters]]:
        return mig.placements(entry, variant)

    def check(self, entry: Entry) -> Iterator[Problem]:
        yield from mig.check_profiles(entry)
        yield from mig.check_mps(entry)
        architectures = {entry.card.architecture, *(gpu.architecture for gpu in entry.gpus)}
        if _cuts_on_demand(entry) and "Ampere" in architectures:
            message = "an Ampere card offers partitions, or itself whole, but never both"
            fix = "turn MIG mode on for the cards that are to be cut"
            yield (entry.at / "partitions").warning(Reason.PREREQUISITE, message, fix)
        if entry.spec.passthrough and "deviceID" not in entry.attributes:
            message = "a passthrough device has no model name, so its class will match any card"
            fix = "declare the attribute deviceID, such as 0x2330"
            yield (entry.at / "passthrough").notice(Reason.HARDWARE_UNVERIFIED, message, fix)

    def own_class(self, entry: Entry, variant: Variant) -> str | None:
        kind = _type(variant)
        return entry.spec.device_class_name if kind == "gpu" else _CLASSES[kind]

    def terms(self, entry: Entry, variant: Variant, share: Share | None) -> Terms:
        # Passthrough has no config: the defaults suit it, and the webhook refuses its kind.
        if not (variant.sharing and share):
            return Terms()
        sharing = mig.sharing_config(variant.sharing, share.percent, share.memory)
        kind = mig.config_kind(variant)
        return Terms(config=self.opaque("resource.nvidia.com/v1beta1", kind, sharing=sharing))

    def check_request(self, entry: Entry, request: DeviceRequest, at: At) -> Iterator[Problem]:
        if not (share := request.share):
            return
        if share.memory and Quantity.parse(share.memory).value < MIB:
            yield unsupported(at / "share" / "memory", "the least limit is 1Mi", "ask for more")
        strategy = share.strategy or next(iter(entry.spec.sharing or ()), None)
        if strategy == "TimeSlicing" and (share.percent or share.memory):
            message = "time-slicing gives equal turns, and limits neither compute nor memory"
            yield (at / "share").warning(Reason.NO_EFFECT, message, "use MPS, or drop the amounts")

    def gates(self, entry: Entry, variant: Variant) -> Gates:
        driver = {_STRATEGY_GATES[variant.sharing]} if variant.sharing else set()
        if variant.partition and _cuts_on_demand(entry):
            return Gates(frozenset({PARTITIONABLE_DEVICES}), frozenset({_DYNAMIC_MIG, *driver}))
        return Gates(driver=frozenset({_PASSTHROUGH} if variant.passthrough else driver))

    def check_config(self, parameters: Json, at: At) -> Iterator[Problem]:
        yield from mig.check_config(parameters, at)
        if gate := _STRATEGY_GATES.get(mig.strategy_of(parameters)):
            message = f"it binds, but the pod cannot start unless the driver's gate {gate} is on"
            fix = (
                f"set featureGates.{gate} in the driver's chart, or list the strategy in the class"
            )
            yield at.warning(Reason.PREREQUISITE, message, fix)

    def charts(self, install: Install) -> list[Chart]:
        values = {
            "gpuResourcesEnabledOverride": True,
            "resources": {"computeDomains": {"enabled": False}},
            "nvidiaDriverRoot": install.driver_root or _OPERATOR_ROOT,
            "featureGates": dict.fromkeys(sorted(install.gates), True),
            "kubeletPlugin": {"affinity": install.affinity, "tolerations": install.tolerations},
        }
        repository = "oci://registry.k8s.io/dra-driver-nvidia/charts"
        driver = Chart("dra-driver-nvidia-gpu", repository, "0.5.0", "nvidia-dra-driver", values)
        return [driver] if install.driver_root else [driver, _kernel_driver(install)]

    def prerequisites(self, install: Install) -> Iterator[str]:
        if any(machine.needs_nvlink_off for machine in install.machines):
            yield "the kernel module option NVreg_NvLinkDisable=1, on single-H100 machines"


def _kernel_driver(install: Install) -> Chart:
    """The GPU operator, for its kernel driver alone. It acts only on nodes that its NFD labels."""
    unused = ("toolkit", "devicePlugin", "gfd", "dcgmExporter", "migManager")
    worker = {"affinity": install.affinity, "tolerations": install.tolerations}
    values: Json = {
        "driver": {"enabled": True, "version": "580.173.02", "kernelModuleType": "open"},
        "cdi": {"enabled": True},
        "daemonsets": {"tolerations": install.tolerations},
        "node-feature-discovery": {"worker": worker},
        **{part: {"enabled": False} for part in unused},
    }
    repository = "https://helm.ngc.nvidia.com/nvidia"
    return Chart("gpu-operator", repository, "v26.7.1", "gpu-operator", values)
