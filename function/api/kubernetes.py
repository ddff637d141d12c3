"""The parts of Kubernetes' own objects that the command line reads. It ignores the rest."""

from typing import Any, Literal

from pydantic import ConfigDict

from function.api.base import Model

Amount = str | int | float


class Foreign(Model):
    model_config = ConfigDict(extra="ignore")


class Expression(Foreign):
    expression: str


class NativeSelector(Foreign):
    cel: Expression


class DeviceClassSpec(Foreign):
    selectors: list[NativeSelector] = []


class CapacityRequests(Foreign):
    requests: dict[str, Amount] = {}


class Exactly(Foreign):
    name: str = ""
    device_class_name: str
    allocation_mode: Literal["ExactCount", "All"] = "ExactCount"
    count: int = 1
    selectors: list[NativeSelector] = []
    capacity: CapacityRequests = CapacityRequests()


class NativeRequest(Foreign):
    name: str
    exactly: Exactly | None = None
    first_available: list[Exactly] = []


class Constraint(Foreign):
    requests: list[str] = []
    match_attribute: str | None = None


class Opaque(Foreign):
    driver: str
    parameters: dict[str, Any]


class Config(Foreign):
    opaque: Opaque


class DeviceClaim(Foreign):
    requests: list[NativeRequest]
    constraints: list[Constraint] = []
    config: list[Config] = []


class Policy(Foreign):
    default: Amount | None = None


class Measure(Foreign):
    value: Amount
    request_policy: Policy = Policy()


class Counters(Foreign):
    name: str = ""
    counter_set: str = ""
    counters: dict[str, Measure]


class SliceDevice(Foreign):
    name: str
    attributes: dict[str, dict[str, Any]] = {}
    capacity: dict[str, Measure] = {}
    allow_multiple_allocations: bool = False
    consumes_counters: list[Counters] = []


class SlicePool(Foreign):
    name: str


class Slice(Foreign):
    driver: str
    node_name: str = ""
    pool: SlicePool
    devices: list[SliceDevice] = []
    shared_counters: list[Counters] = []


class Resources(Foreign):
    limits: dict[str, Amount] = {}


class Container(Foreign):
    name: str
    resources: Resources = Resources()


class PodClaim(Foreign):
    name: str
    resource_claim_name: str = ""
    resource_claim_template_name: str = ""


class Toleration(Foreign):
    key: str = ""
    effect: str = ""


class Requirement(Foreign):
    key: str
    operator: str
    values: list[str] = []


class Term(Foreign):
    match_expressions: list[Requirement] = []


class Terms(Foreign):
    node_selector_terms: list[Term] = []


class NodeAffinity(Foreign):
    required_during_scheduling_ignored_during_execution: Terms = Terms()


class Affinity(Foreign):
    node_affinity: NodeAffinity = NodeAffinity()


class PodSpec(Foreign):
    containers: list[Container] = []
    resource_claims: list[PodClaim] = []
    node_selector: dict[str, str] = {}
    affinity: Affinity = Affinity()
    tolerations: list[Toleration] = []
