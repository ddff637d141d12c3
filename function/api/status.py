"""The shape of status. We write plain dicts: these exist for the XRDs and the API reference."""

from typing import Annotated, Any, Literal

from function import limits
from function.api.base import ByName, ByNameSchema, Model, about
from function.api.cluster_source import ProviderConfigRef
from function.api.devices import DescribedDevice
from function.api.inference_class import Accelerator

PodFields = dict[str, Any]


class Problem(Model):
    severity: Literal["Error", "Warning", "Notice"] = about("Only an error withholds anything.")
    reason: str = about("A stable word for the kind of problem.")
    object: str = about("The object at fault, as Kind/name.")
    field: str = about("The field at fault. List entries go by name.")
    message: str = about("What is wrong.")
    fix: str = about("What to do.")


class Status(Model):
    problems: list[Problem] | None = about("Worst first.", None, max_length=limits.STATUS_PROBLEMS)
    problems_omitted: int | None = about("How many more there are.", None)


class ClassStatus(Status):
    role: Literal["GPU", "CPU"] | None = about("The kind of pool that it makes.", None)
    device_class_names: list[str] | None = about("The DeviceClasses that it gives.", None)


class ReplacementStatus(Model):
    changes: list[str] = about("The edits that need new nodes.")
    token: str | None = about("The value of replacement.approve that allows them.", None)
    cloud_name: str | None = about("The successor's name at the cloud.", None)


class PoolStatus(Model):
    name: str = about("As in spec.nodePools.")
    phase: str | None = about(
        "Provisioning, Ready, Failing, AwaitingApproval, Replacing, Held, Blocked or Unmanaged.",
        None,
    )
    generation: int | None = about("The generation that serves, or is to be made.", None)
    next_generation: int | None = about("Present if it is not simply the one after.", None)
    cloud_name: str | None = about("The serving generation's name at the cloud.", None)
    class_name: str | None = about("The class that it was made from.", None)
    accelerator: Accelerator | None = about("The GPUs of one node.", None)
    nodes: int | None = about("The most nodes that it can have.", None)
    min_nodes: int | None = about("Its lower bound.", None)
    max_nodes: int | None = about("Its upper bound.", None)
    observed_nodes: int | None = about("Its size, as the provider last reported it.", None)
    error: str | None = about("The provider's own message, if it is failing.", None)
    replacement: ReplacementStatus | None = about("Present until an edit has its nodes.", None)
    devices: list[DescribedDevice] | None = about("The devices of one node.", None, max_length=16)
    pod: PodFields | None = about("The pod fields that reach this pool.", None)


class ChartStatus(Model):
    name: str = about("The chart.")
    repository: str = about("Where it is from.")
    version: str = about("Its version.")


class DriverStatus(Model):
    driver: str = about("The DRA driver.")
    pools: list[str] = about("The pools that it must run on.")
    installed_by_function: bool = about("Whether Releases are composed for it.")
    charts: list[ChartStatus] = about("What installs it.")
    feature_gates: list[str] = about("The driver's gates that the offers need.")
    kubernetes_feature_gates: list[str] = about("Kubernetes' gates that they need.")
    prerequisites: list[str] = about("What you must provide in either case.")


class ClaimStatus(Model):
    name: str = about("As in spec.claims.")
    kind: str | None = about("ResourceClaimTemplate or ResourceClaim.", None)
    pools: list[str] = about("The pools where it can bind.")
    pod: PodFields | None = about("The pod fields that use it and reach those pools.", None)


class ClusterStatus(Status):
    schedulable_pools: Annotated[list[PoolStatus], ByName, ByNameSchema] | None = about(
        "One for each pool.", None, max_length=limits.POOLS
    )
    dra_drivers: list[DriverStatus] | None = about("The drivers that the pools need.", None)
    device_class_names: list[str] | None = about("The DeviceClasses that are published.", None)
    claims: list[ClaimStatus] | None = about("One for each claim.", None, max_length=limits.CLAIMS)
    namespace: str | None = about("Where the managed resources are.", None)
    provider_config_ref: ProviderConfigRef | None = about("What reaches the cluster.", None)
