"""DeviceClasses and claims, as values and as manifests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from function.core.objects import Json, Kind
from function.dra.dialects.dialect import Terms

DEVICE_CLASS = Kind("resource.k8s.io/v1", "DeviceClass")
TEMPLATE = Kind("resource.k8s.io/v1", "ResourceClaimTemplate")
SHARED_CLAIM = Kind("resource.k8s.io/v1", "ResourceClaim")


def _selectors(expressions: Sequence[str]) -> list[Json]:
    return [{"cel": {"expression": expression}} for expression in expressions]


@dataclass(frozen=True, slots=True)
class DeviceClass:
    name: str
    selectors: tuple[str, ...]
    labels: Mapping[str, str]
    config: Json | None = None

    def manifest(self) -> Json:
        spec: Json = {"selectors": _selectors(self.selectors)}
        if self.config:
            spec["config"] = [{"opaque": self.config}]
        manifest = DEVICE_CLASS.named(self.name, spec=spec)
        manifest["metadata"]["labels"] = dict(self.labels)
        return manifest


@dataclass(frozen=True, slots=True)
class Request:
    name: str
    device_class: str
    count: int = 1
    selectors: tuple[str, ...] = ()
    terms: Terms = field(default_factory=Terms)

    def manifest(self) -> Json:
        exactly: Json = {
            "deviceClassName": self.device_class,
            "allocationMode": "ExactCount",
            "count": self.count,
        }
        if self.selectors:
            exactly["selectors"] = _selectors(self.selectors)
        if self.terms.capacity:
            exactly["capacity"] = {"requests": dict(self.terms.capacity)}
        return {"name": self.name, "exactly": exactly}


@dataclass(frozen=True, slots=True)
class Claim:
    """A template, which gives each pod a claim of its own, or one claim that pods share."""

    name: str
    requests: tuple[Request, ...]
    shared: bool = False
    match_attribute: str | None = None

    @property
    def kind(self) -> Kind:
        return SHARED_CLAIM if self.shared else TEMPLATE

    def spec(self) -> Json:
        devices: Json = {"requests": [request.manifest() for request in self.requests]}
        if self.match_attribute:
            devices["constraints"] = [{"matchAttribute": self.match_attribute}]
        if configured := [request for request in self.requests if request.terms.config]:
            devices["config"] = [
                {"requests": [request.name], "opaque": request.terms.config}
                for request in configured
            ]
        return {"devices": devices} if self.shared else {"spec": {"devices": devices}}

    def pod_entry(self) -> Json:
        """What goes in a pod's `resourceClaims`."""
        source = "resourceClaimName" if self.shared else "resourceClaimTemplateName"
        return {"name": "devices", source: self.name}
