"""Which GPU model a device is."""

from dataclasses import dataclass
from fractions import Fraction

from function.core.limits import MIB
from function.hardware.catalogue import Gpu, MachineType, catalogue

# How far a real capacity may be from the declared one and still be the same model.
TOLERANCE = Fraction(1, 10)


@dataclass(frozen=True, slots=True)
class Card:
    """What a class says of a GPU, whichever driver's words it uses."""

    vendor: str = ""
    product_name: str = ""
    architecture: str = ""
    compute_capability: str = ""
    memory: Fraction | None = None


def within_tolerance(real: Fraction | int, declared: Fraction) -> bool:
    return abs(real - declared) <= declared * TOLERANCE


def identify(card: Card, machine: MachineType | None) -> tuple[Gpu, ...]:
    """The models that it could be: the machine's own, else those that fit the description."""
    if machine and machine.count:
        return catalogue().gpus_of(machine)
    gpus = [gpu for gpu in catalogue().gpus.values() if card.vendor in ("", gpu.vendor)]
    if card.product_name:
        return tuple(gpu for gpu in gpus if gpu.product_name == card.product_name)
    if card.memory is None or not (card.architecture or card.compute_capability):
        return ()
    return tuple(
        gpu
        for gpu in gpus
        if card.architecture in ("", gpu.architecture)
        and card.compute_capability in ("", gpu.compute_capability)
        and within_tolerance(gpu.memory_mib * MIB, card.memory)
    )
