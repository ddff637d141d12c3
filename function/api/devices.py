"""Devices as a class describes them, and as a claim asks for them."""

from typing import Annotated, Literal

from function.api.base import (
    DNS_SUBDOMAIN,
    AsSet,
    ByName,
    ByNameSchema,
    DnsLabel,
    Model,
    Name,
    Percent,
    QuantityText,
    Rule,
    ShortName,
    about,
)
from function.core import limits

Strategy = Literal["MPS", "TimeSlicing", "SGPU"]
Namespaces = Annotated[list[DnsLabel], AsSet]


class Selector(Model):
    cel: str = about(
        "A DRA selector, in Kubernetes' CEL.", min_length=1, max_length=limits.SELECTOR_BYTES
    )


class AttributeValue(Model):
    text: str | None = about("Text.", None, alias="string", max_length=253)
    version: str | None = about("A semantic version, such as 9.0.0.", None, max_length=32)
    flag: bool | None = about("True or false.", None, alias="bool")
    number: int | None = about("A whole number.", None, alias="int", ge=-(2**63), lt=2**63)

    rules = (
        Rule(
            "[has(self.string), has(self.version), has(self.bool), has(self.int)]"
            ".exists_one(given, given)",
            lambda v: [v.text, v.version, v.flag, v.number].count(None) == 3,
            "",
            "an attribute has exactly one of string, version, bool and int",
            "write it like {string: Hopper}",
        ),
    )


class CapacityValue(Model):
    value: QuantityText = about("A Kubernetes quantity, such as 81559Mi.")


class DescribedDevice(Model):
    """The part of a device that Modelplane knows too, and that status repeats."""

    name: ShortName = about("Its name within the class, such as gpu or nic.")
    claim: Literal["DRA", "Synthetic"] = about(
        "DRA devices are claimed. Synthetic ones only steer a claim to a pool.", "DRA"
    )
    driver: Name = about("The DRA driver that publishes it.")
    device_class_name: Name | None = about(
        "The DeviceClass that claims reach it through, usually the driver's own.", None
    )
    count: int = about("How many one node has.", 1, ge=1, le=64)
    attributes: dict[str, AttributeValue] | None = about(
        "Attributes as the driver publishes them.", None, max_length=32
    )
    capacity: dict[str, CapacityValue] | None = about(
        "Capacities of one device, as the driver publishes them.", None, max_length=32
    )


class DeviceSpec(DescribedDevice):
    partitions: Annotated[list[ShortName], AsSet] | None = about(
        "Hardware partitions to offer, such as 1g.10gb, 1g10gb or dpx_nps1.", None, max_length=16
    )
    partitioning: Literal["Dynamic", "Static"] | None = about(
        "Static says that the partitions were cut beforehand. By default the driver cuts them "
        "on demand, if it can.",
        None,
    )
    sharing: Annotated[list[Strategy], AsSet] | None = about(
        "Ways of sharing one device to offer.", None, max_length=3
    )
    share_percents: Annotated[list[Percent], AsSet] | None = about(
        "Sizes of share to offer. The default is 10, 25 and 50.", None, min_length=1, max_length=100
    )
    passthrough: bool | None = about("Offer the raw PCI device, through VFIO.", None)
    selectors: list[Selector] | None = about(
        "Further tests for the generated DeviceClasses.", None, max_length=8
    )

    rules = (
        Rule(
            "self.claim != 'DRA' || has(self.deviceClassName)",
            lambda device: not device.claimed or device.device_class_name is not None,
            "deviceClassName",
            "a DRA device needs a deviceClassName",
            "name the driver's DeviceClass, or set claim: Synthetic",
        ),
    )

    @property
    def claimed(self) -> bool:
        return self.claim == "DRA"

    @property
    def percents(self) -> list[int]:
        return self.share_percents or [10, 25, 50]


class Share(Model):
    percent: Percent | None = about("The share of compute.", None)
    memory: QuantityText | None = about("The share of memory.", None)
    strategy: Strategy | None = about("By default, the first that the class offers.", None)


class DeviceRequest(Model):
    name: DnsLabel = about("The request's name within the claim.")
    count: int = about("How many devices one pod gets.", 1, ge=1, le=64)
    selectors: list[Selector] = about("Tests that each device must pass.", [], max_length=8)
    partition: ShortName | None = about("Ask for this partition, not a whole device.", None)
    share: Share | None = about("Ask for a share of the device or partition.", None)
    passthrough: bool = about("Ask for the raw PCI device.", False)
    capacity: dict[str, QuantityText] = about(
        'Amounts to ask for, such as {cpu: "4"}.', {}, max_length=32
    )


class ClaimSpec(Model):
    name: str = about("The name of the template or claim.", max_length=63, pattern=DNS_SUBDOMAIN)
    namespaces: Namespaces | None = about(
        "Where it goes. The default is dra.namespaces.",
        None,
        min_length=1,
        max_length=limits.NAMESPACES,
    )
    pool: DnsLabel | None = about("The one pool to use. By default, every pool that fits.", None)
    shared: bool = about("Make one ResourceClaim for many pods, not a template.", False)
    match_attribute: Name | None = about(
        "A domain/name attribute that all its devices must agree on.", None
    )
    devices: Annotated[list[DeviceRequest], ByName, ByNameSchema] = about(
        "What one pod needs, all from one node.", min_length=1, max_length=16
    )
