"""What the models are made of."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError

from function.core.objects import Json, Kind
from function.core.problems import quoted

API_VERSION = "modelplane.ai/v1alpha1"
INFERENCE_CLASS = Kind(API_VERSION, "InferenceClass")
INFERENCE_CLUSTER = Kind(API_VERSION, "InferenceCluster")
CAPACITY_RESERVATION = Kind(API_VERSION, "CapacityReservation")

# Each is also the name of a block, in lower case, in a class and in a cluster.
CLOUDS = ("GKE", "EKS", "AKS", "Nebius", "Vultr", "Civo")

DNS_LABEL = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"
DURATION = r"^([0-9]{1,5}[hms])+$"
DNS_SUBDOMAIN = r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"


@dataclass(frozen=True)
class Rule:
    """One rule said twice, side by side: in CEL for the API server, and in Python for us."""

    cel: str
    holds: Callable[[Any], bool]
    field: str
    message: str
    fix: str


class Model(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, alias_generator=to_camel, defer_build=True
    )

    rules: ClassVar[tuple[Rule, ...]] = ()
    transitions: ClassVar[Mapping[str, str]] = {}
    """CEL rules about edits, with their messages. Only the API server sees both versions."""

    def as_json(self) -> Json:
        return self.model_dump(by_alias=True, exclude_none=True)


def about(description: str, default: Any = ..., **constraints: Any) -> Any:
    """A field, with the description that its schema and the API reference show."""
    return Field(default, description=description, **constraints)


def needs_block(selector: str, cloud: str) -> Rule:
    block = cloud.lower()
    return Rule(
        f"self.{selector} != '{cloud}' || has(self.{block})",
        lambda model: getattr(model, selector) != cloud or getattr(model, block) is not None,
        block,
        f"the {block} block is required when {selector} is {cloud}",
        f"add the {block} block, or change {selector}",
    )


def keyed(*keys: str) -> tuple[Any, Any]:
    """Annotations for a list that Kubernetes treats as a map. We sort it: order means nothing."""
    key = attrgetter(*keys)

    def distinct(entries: list[Any]) -> list[Any]:
        for value, count in Counter(map(key, entries)).items():
            if count > 1:
                raise PydanticCustomError("duplicate", "{value}", {"value": quoted(value)})
        return sorted(entries, key=key)

    markers: Json = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": list(keys)}
    return AfterValidator(distinct), Field(json_schema_extra=markers)


ByName, ByNameSchema = keyed("name")
ByKeyAndEffect, ByKeyAndEffectSchema = keyed("key", "effect")
AsSet = AfterValidator(lambda entries: sorted(set(entries)))

Name = Annotated[str, Field(min_length=1, max_length=253)]
ShortName = Annotated[str, Field(min_length=1, max_length=63)]
DnsLabel = Annotated[str, Field(max_length=63, pattern=DNS_LABEL)]
QuantityText = Annotated[str, Field(min_length=1, max_length=32)]
Percent = Annotated[int, Field(ge=1, le=100)]
CloudId = Annotated[str, Field(min_length=1, max_length=1024)]
DeletionPolicy = Literal["Protect", "Orphan", "Delete"]
Duration = Annotated[str, Field(max_length=24, pattern=DURATION)]


def seconds(duration: Duration) -> int:
    units = {"h": 3600, "m": 60, "s": 1}
    return sum(int(n) * units[unit] for n, unit in re.findall(r"(\d+)(\w)", duration))
