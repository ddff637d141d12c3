"""InferenceClass: a machine, and the devices that one node of it has."""

from typing import Annotated, Literal

from function.api.base import (
    CLOUDS,
    ByName,
    ByNameSchema,
    Model,
    Rule,
    ShortName,
    about,
    needs_block,
)
from function.api.devices import DeviceSpec, Namespaces
from function.core import limits

Architecture = Literal["amd64", "arm64"]
Provider = Literal["GKE", "EKS", "AKS", "Nebius", "Vultr", "Civo"]

# Modelplane's schema tells CPU classes from GPU classes by this name, so ours has to.
CPU_DRIVER = "dra.cpu"
_CLAIMS_CPU = f"self.devices.exists(d, d.claim == 'DRA' && d.driver == '{CPU_DRIVER}')"
_CLAIMS_OTHER = f"self.devices.exists(d, d.claim == 'DRA' && d.driver != '{CPU_DRIVER}')"


class Accelerator(Model):
    type: ShortName = about("Its name, such as nvidia-l4. Nodes carry it as a label.")
    count: int = about("How many one node has.", ge=1, le=16)


class Machine(Model):
    machine: str
    accelerator: Accelerator | None = about("The GPUs. Without them, this is a CPU class.", None)

    @property
    def catalogue_name(self) -> str:
        return self.machine

    @classmethod
    def fields_for(cls, catalogue_name: str) -> dict[str, str]:
        """How a class names this machine."""
        return {str(cls.model_fields["machine"].alias): catalogue_name}

    @property
    def machine_field(self) -> str:
        return str(type(self).model_fields["machine"].alias)


class MachineWithDisk(Machine):
    disk_size_gb: int = about("The size of the boot disk.", 100, ge=10)


class GkeMachine(MachineWithDisk):
    machine: str = about("Such as g2-standard-8.", alias="machineType", min_length=1)


class EksMachine(MachineWithDisk):
    machine: str = about("Such as g6.xlarge.", alias="instanceType", min_length=1)


class AksMachine(MachineWithDisk):
    machine: str = about("Such as Standard_NC24ads_A100_v4.", alias="vmSize", min_length=1)


class NebiusMachine(MachineWithDisk):
    machine: ShortName = about("Such as gpu-h100-sxm.", alias="platform")
    preset: ShortName = about("Such as 8gpu-128vcpu-1600gb.")
    drivers_preset: ShortName = about("The GPU driver in the node image.", "cuda13.0")

    @property
    def catalogue_name(self) -> str:
        return f"{self.machine}/{self.preset}"

    @classmethod
    def fields_for(cls, catalogue_name: str) -> dict[str, str]:
        platform, _, preset = catalogue_name.partition("/")
        return {"platform": platform, "preset": preset}


class VultrMachine(Machine):
    machine: ShortName = about("Such as vcg-l40s-16c-180g-48vram.", alias="plan")


class CivoMachine(Machine):
    machine: ShortName = about("Such as an.g1.l40s.kube.x1.", alias="size")


class Provisioning(Model):
    provider: Provider = about("The cloud, which names the block that is used.")
    architecture: Architecture | None = about("By default from the catalogue, else amd64.", None)
    gke: GkeMachine | None = about("The machine on GKE.", None)
    eks: EksMachine | None = about("The machine on EKS.", None)
    aks: AksMachine | None = about("The machine on AKS.", None)
    nebius: NebiusMachine | None = about("The machine on Nebius.", None)
    vultr: VultrMachine | None = about("The machine on Vultr.", None)
    civo: CivoMachine | None = about("The machine on Civo.", None)

    rules = tuple(needs_block("provider", cloud) for cloud in CLOUDS)

    @property
    def block(self) -> Machine:
        block: Machine = getattr(self, self.provider.lower())
        return block


class Publish(Model):
    namespaces: Namespaces = about(
        "Where the claim templates go.", ["default"], max_length=limits.NAMESPACES
    )


def _accelerator_rules(cloud: str) -> tuple[Rule, Rule]:
    """The accelerator decides what is provisioned and the devices what is claimed: they agree."""
    block = cloud.lower()
    unused = f"!has(self.provisioning) || !has(self.provisioning.{block})"
    given = f"has(self.provisioning.{block}.accelerator)"

    def never(accelerated: bool, spec: "ClassSpec") -> bool:
        machine = getattr(spec.provisioning, block, None)
        if machine is None or (machine.accelerator is not None) != accelerated:
            return True
        return spec.claims_accelerator == accelerated

    return (
        Rule(
            f"{unused} || {given} || !{_CLAIMS_OTHER}",
            lambda spec: never(False, spec),
            f"provisioning.{block}.accelerator",
            f"a device claims a driver other than {CPU_DRIVER}, so {block} needs an accelerator",
            "add accelerator: {type, count}",
        ),
        Rule(
            f"{unused} || !{given} || {_CLAIMS_OTHER}",
            lambda spec: never(True, spec),
            f"provisioning.{block}.accelerator",
            f"no device would claim the accelerator of {block}",
            "add the GPU to spec.devices, or remove the accelerator",
        ),
    )


class ClassSpec(Model):
    description: str | None = about("For people.", None)
    provisioning: Provisioning | None = about(
        "How to make a node. Leave it out to describe nodes that exist already.", None
    )
    devices: Annotated[list[DeviceSpec], ByName, ByNameSchema] = about(
        "One entry for each kind of device on a node.", min_length=1, max_length=16
    )
    hardware_check: Literal["Enforce", "Warn"] = about(
        "Warn turns a contradiction of the hardware catalogue into a warning.", "Enforce"
    )
    publish: Publish | None = about(
        "Compose this class's DRA objects on Crossplane's own cluster.", None
    )

    rules = (
        *(rule for cloud in CLOUDS for rule in _accelerator_rules(cloud)),
        Rule(
            f"!has(self.provisioning) || !{_CLAIMS_CPU} || !{_CLAIMS_OTHER}",
            lambda spec: not (spec.provisioning and spec.claims_cpu and spec.claims_accelerator),
            "devices",
            f"a provisioned class cannot claim {CPU_DRIVER} together with another driver",
            "make a CPU class and a GPU class",
        ),
    )

    @property
    def claims_cpu(self) -> bool:
        return any(d.claimed and d.driver == CPU_DRIVER for d in self.devices)

    @property
    def claims_accelerator(self) -> bool:
        return any(d.claimed and d.driver != CPU_DRIVER for d in self.devices)
