"""The status of each kind of XR."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import ConfigDict

from function.api.base import ByName, ByNameSchema, DeletionPolicy, Model, about
from function.api.cluster_source import ProviderConfigRef
from function.api.devices import DescribedDevice
from function.api.inference_class import Accelerator
from function.core import limits

PodFields = dict[str, Any]


class StatusModel(Model):
    model_config = ConfigDict(validate_by_name=True)


class Problem(StatusModel):
    severity: Literal["Error", "Warning", "Notice"] = about("Only an error withholds anything.")
    reason: str = about("A stable word for the kind of problem.")
    object: str = about("The object at fault, as Kind/name.")
    field: str = about("The field at fault. List entries go by name.")
    message: str = about("What is wrong.")
    fix: str = about("What to do.")


class Status(StatusModel):
    problems: list[Problem] | None = about("Worst first.", None, max_length=limits.STATUS_PROBLEMS)
    problems_omitted: int | None = about("How many more there are.", None)


class ClassStatus(Status):
    role: Literal["GPU", "CPU"] | None = about("The kind of pool that it makes.", None)
    device_class_names: list[str] | None = about("The DeviceClasses that it gives.", None)


class Phase(StrEnum):
    PROVISIONING = "Provisioning"
    READY = "Ready"
    DEGRADED = "Degraded"
    FAILING = "Failing"
    AWAITING_APPROVAL = "AwaitingApproval"
    REPLACING = "Replacing"
    RETAINED = "Retained"
    HELD = "Held"
    BLOCKED = "Blocked"
    UNMANAGED = "Unmanaged"


class ReplacementStatus(StatusModel):
    changes: list[str] = about("The edits that need new nodes.")
    token: str | None = about("The value of replacement.approve that lets it go on.", None)
    cloud_name: str | None = about("The successor's name at the cloud.", None)
    needed_nodes: int | None = about("How many nodes the successor must have.", None)
    ready_nodes: int | None = about("How many it has, if they have been counted.", None)
    deadline: str | None = about("When the replacement counts as stalled.", None)


class Failure(StatusModel):
    generation: int = about("The generation that failed.")
    message: str = about("The provider's own message.")
    at: str | None = about("When the provider first reported it.", None)


class RemovalStatus(StatusModel):
    never_listed: bool = about("It was found by label, and no entry was ever seen for it.", False)
    field_vanished: bool = about("It vanished with others and the whole nodePools field.", False)
    waits_for: list[str] = about("The ids of the pools that were added in its place.", [])


class PoolStatus(StatusModel):
    name: str = about("As in spec.nodePools.")
    id: str | None = about("The name in its resources' keys, if that is another.", None)
    previous_name: str | None = about("As in spec.nodePools, while no generation exists.", None)
    phase: str | None = about(f"One of {', '.join(Phase)}.", None)
    deletion_policy: DeletionPolicy | None = about("The policy that is stored with it.", None)
    generation: int | None = about("The generation that serves, or is to be made.", None)
    next_generation: int | None = about("Present if it is not simply the one after.", None)
    cloud_name: str | None = about("The serving generation's name at the cloud.", None)
    other_cloud_names: list[str] | None = about("Its other generations, which are billed.", None)
    class_name: str | None = about("The class that it was made from.", None)
    accelerator: Accelerator | None = about("The GPUs of one node.", None)
    nodes: int | None = about("The most nodes that it can have.", None)
    min_nodes: int | None = about("Its lower bound.", None)
    max_nodes: int | None = about("Its upper bound.", None)
    observed_nodes: int | None = about(
        "Its size, as the provider last reported it. On most clouds that is only a target.", None
    )
    ready_nodes: int | None = about("How many nodes are Ready, if they have been counted.", None)
    counted_by: str | None = about("Who counted them: Provider, Probe or Nobody.", None)
    error: str | None = about(
        "The provider's own message, from a failure until the nodes have been counted.", None
    )
    last_failure: Failure | None = about("The latest failure, which is never cleared.", None)
    replacement: ReplacementStatus | None = about("Present until an edit has its nodes.", None)
    removal: RemovalStatus | None = about("What was noticed when its entry was removed.", None)
    devices: list[DescribedDevice] | None = about("The devices of one node.", None, max_length=16)
    pod: PodFields | None = about("The pod fields that reach this pool.", None)


class DepartedPool(StatusModel):
    """A generation that the XR no longer refers to."""

    name: str = about("The name that the pool had.")
    id: str = about("The name in its resources' keys.")
    generation: int = about("Its generation.")
    cloud_name: str | None = about("Its name at the cloud.", None)
    reason: str | None = about("Why it was let go, as in the Event.", None)
    error: str | None = about("The provider's own message, if its deletion is failing.", None)
    left_with: list[str] | None = about("The keys of what was left running with it.", None)


class ChartStatus(StatusModel):
    name: str = about("The chart.")
    repository: str = about("Where it is from.")
    version: str = about("Its version.")


class DriverStatus(StatusModel):
    driver: str = about("The DRA driver.")
    pools: list[str] = about("The pools that it must run on.")
    installed_by_function: bool = about("Whether Releases are composed for it.")
    charts: list[ChartStatus] = about("What installs it.")
    feature_gates: list[str] = about("The driver's gates that the offers need.")
    kubernetes_feature_gates: list[str] = about("Kubernetes' gates that they need.")
    prerequisites: list[str] = about("What you must provide in either case.")


class ClaimStatus(StatusModel):
    name: str = about("As in spec.claims.")
    kind: str | None = about("ResourceClaimTemplate or ResourceClaim.", None)
    pools: list[str] = about("The pools where it can bind.")
    pod: PodFields | None = about("The pod fields that use it and reach those pools.", None)


class ClusterStatus(Status):
    schedulable_pools: Annotated[list[PoolStatus], ByName, ByNameSchema] | None = about(
        "One for each pool, retained ones included.", None, max_length=limits.STATUS_POOLS
    )
    terminating_pools: list[DepartedPool] | None = about(
        "Generations that are being deleted. They are billed until they leave this list.", None
    )
    orphaned_pools: list[DepartedPool] | None = about(
        "Generations that were left running at the cloud, and are no longer managed.",
        None,
        max_length=limits.STATUS_ORPHANS,
    )
    dra_drivers: list[DriverStatus] | None = about("The drivers that the pools need.", None)
    device_class_names: list[str] | None = about("The DeviceClasses that are published.", None)
    claims: list[ClaimStatus] | None = about("One for each claim.", None, max_length=limits.CLAIMS)
    namespace: str | None = about("Where the managed resources are.", None)
    provider_config_ref: ProviderConfigRef | None = about("What reaches the cluster.", None)
