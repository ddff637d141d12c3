"""gpu.deckhouse.io. A card is published whole and as shared variants, so templates do share."""

from collections.abc import Iterator, Mapping

from function.api.devices import DeviceRequest, Share
from function.core.limits import MIB
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.dra.dialects import mig
from function.dra.dialects.charts import Install
from function.dra.dialects.dialect import (
    CONSUMABLE_CAPACITY,
    PARTITIONABLE_DEVICES,
    Counters,
    Dialect,
    Entry,
    Gates,
    Presence,
    Published,
    Terms,
    Tests,
    Variant,
    unsupported,
)
from function.selectors.device import Attribute, Device
from function.selectors.quantity import Quantity

MEMORY, PERCENT = "gpu.deckhouse.io/memory", "sharePercent"
_CONFIG = "resource.gpu.deckhouse.io/v1alpha1"
_STRATEGIES = {"MPS": "mps", "TimeSlicing": "ts"}
_QUOTA_STEP = 128 * MIB

_CARD: dict[str, type] = {
    **dict.fromkeys(("vendor", "computeAPI", "productName", "deviceType"), str),
    "bareMetal": bool,
}
_UNCONFIRMED = frozenset({"placementID", "gpuUUID", "device", "pciAddress", "driverVersion"})


def _is_metax(entry: Entry) -> bool:
    return entry.card.vendor == "metax"


class Deckhouse(Dialect):
    card_keys = {"vendor": "vendor", "product_name": "productName", "memory": MEMORY}
    installed_classes = {}
    profile_example = "1g.10gb"
    strategies = ("MPS", "TimeSlicing", "SGPU")
    splits_shares = True
    has_passthrough = True
    units_label = "gpu.deckhouse.io/capacity-units"
    webhook_domain = "gpu.deckhouse.io"
    unsure_of_capacity = True

    def spell(self, key: str) -> str:
        name = super().spell(key)
        return MEMORY if name == "memory" else name

    def profile(self, text: str) -> str | None:
        return mig.profile(text)

    def profile_slug(self, profile: str) -> str:
        return mig.slug(profile)

    def published(self, variant: Variant) -> Published:
        cut = ("partitionTechnology", "partitionProfile") if variant.partition else ()
        shared = ("sharingStrategy",) if variant.sharing else ()
        capacities = frozenset({MEMORY, PERCENT} if variant.sharing else {MEMORY})
        return Published(_CARD | dict.fromkeys(cut + shared, str), capacities, _UNCONFIRMED)

    def tests(self, variant: Variant) -> Tests:
        tests: dict[str, Attribute | Presence] = {"deviceType": "physical"}
        if variant.partition:
            tests = {"deviceType": "partition", "partitionTechnology": "MIG"}
            tests["partitionProfile"] = variant.partition
        if variant.passthrough:
            tests["bareMetal"] = True
        # What a MetaX share calls its strategy is not documented, so any is accepted.
        unnamed = Presence.PRESENT if variant.sharing else Presence.ABSENT
        return tests | {"sharingStrategy": _STRATEGIES.get(variant.sharing, unnamed)}

    def variant_of(self, device: Device) -> Variant | None:
        own = {self.spell(key): value for key, value in device.attributes.items()}
        if "deviceType" not in own:
            return None
        named = {short: name for name, short in _STRATEGIES.items()}
        sharing = named.get(str(own["sharingStrategy"]), "SGPU") if "sharingStrategy" in own else ""
        return Variant(str(own.get("partitionProfile", "")), sharing)

    def capacity(self, entry: Entry, variant: Variant) -> Mapping[str, Quantity]:
        known = dict(super().capacity(entry, variant))
        if variant.partition and (memory := mig.memory(entry, variant.partition)):
            known[MEMORY] = memory
        return known | ({PERCENT: Quantity.of(100)} if variant.sharing else {})

    def placements(self, entry: Entry, variant: Variant) -> tuple[Counters, list[Counters]]:
        return mig.placements(entry, variant)

    def check(self, entry: Entry) -> Iterator[Problem]:
        spec, vendor = entry.spec, entry.card.vendor or (entry.machine and entry.machine.vendor)
        if vendor == "amd":
            message = "Deckhouse's driver finds AMD cards, but cannot allocate them"
            yield unsupported(entry.at / "driver", message, "use the driver gpu.amd.com")
        elif _is_metax(entry):
            if spec.partitions:
                message, fix = "a MetaX card has no partitions", "use sharing: [SGPU]"
                yield unsupported(entry.at / "partitions", message, fix)
            if "MPS" in (spec.sharing or ()):
                yield unsupported(entry.at / "sharing", "MPS is NVIDIA's", "use SGPU on MetaX")
        else:
            yield from mig.check_profiles(entry)
            yield from mig.check_mps(entry)
            if "SGPU" in (spec.sharing or ()):
                fix = "use MPS, or declare the attribute vendor: metax"
                yield unsupported(entry.at / "sharing", "SGPU is MetaX's", fix)
        if spec.passthrough and entry.attributes.get("bareMetal") is False:
            message = "passthrough needs a bare-metal node"
            yield unsupported(entry.at / "passthrough", message, "remove passthrough")
        if spec.sharing and MEMORY not in entry.capacity:
            message = "with no memory declared, a share cannot ask for its part of it"
            yield (entry.at / "capacity").warning(Reason.MISSING_FIELD, message, "declare memory")

    def own_class(self, entry: Entry, variant: Variant) -> str | None:
        # The driver makes no class, and the one that a class names is for whole cards.
        return None if variant.partition else super().own_class(entry, variant)

    def terms(self, entry: Entry, variant: Variant, share: Share | None) -> Terms:
        if variant.passthrough:
            return Terms(config=self.opaque(_CONFIG, "VfioDeviceConfig"))
        if not (variant.sharing and share and share.percent):
            return Terms()
        capacity = {PERCENT: str(share.percent)}
        if memory := share.memory or (not variant.partition and _part(entry, share.percent)):
            capacity[MEMORY] = memory
        if variant.sharing not in _STRATEGIES:
            return Terms(capacity)
        sharing = mig.sharing_config(variant.sharing, share.percent)
        return Terms(capacity, self.opaque(_CONFIG, mig.config_kind(variant), sharing=sharing))

    def check_request(self, entry: Entry, request: DeviceRequest, at: At) -> Iterator[Problem]:
        if not (share := request.share) or request.passthrough:
            return
        if not share.percent:
            message = "without a percent, a share takes the whole device"
            yield (at / "share" / "percent").error(Reason.MISSING_FIELD, message, "add one")
        if _is_metax(entry) and share.memory:
            steps, rest = divmod(Quantity.parse(share.memory).value, _QUOTA_STEP)
            if rest or not steps:
                fix = f"ask for {(steps + 1) * _QUOTA_STEP // MIB}Mi"
                yield unsupported(
                    at / "share" / "memory", "MetaX shares memory in 128Mi steps", fix
                )

    def check_config(self, parameters: Json, at: At) -> Iterator[Problem]:
        return mig.check_config(parameters, at)

    def gates(self, entry: Entry, variant: Variant) -> Gates:
        # A shared variant draws on its card's counters, just as a partition does.
        needs = {PARTITIONABLE_DEVICES} if variant.partition or variant.sharing else set()
        return Gates(frozenset(needs | ({CONSUMABLE_CAPACITY} if variant.sharing else set())))

    def node_labels(self, variant: Variant) -> Mapping[str, str]:
        return {"node.deckhouse.io/gpu-vfio-ready": "true"} if variant.passthrough else {}

    def prerequisites(self, install: Install) -> Iterator[str]:
        yield "Deckhouse's gpu module, in DRA mode"


def _part(entry: Entry, percent: int) -> str | None:
    """That percent of the card's memory, rounded down so that a hundred percent always fits."""
    if MEMORY not in entry.capacity:
        return None
    step = _QUOTA_STEP if _is_metax(entry) else MIB
    steps = max(entry.capacity[MEMORY].value * percent // (100 * step), 1)
    return f"{steps * step // MIB}Mi"
