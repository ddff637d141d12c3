"""Where a class contradicts the catalogue. Only a confirmed row makes that an error."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from function.api.inference_class import Accelerator, Provisioning
from function.core.limits import MIB
from function.core.problems import At, Problem, Reason, listed, nearest, quoted
from function.hardware.catalogue import Gpu, MachineType, catalogue
from function.hardware.identify import Card, within_tolerance
from function.selectors.quantity import Quantity


def mismatch(at: At, message: str, fix: str, *, confirmed: bool) -> Problem:
    if confirmed:
        fix = f"{fix}; if the catalogue is wrong, set the class's hardwareCheck: Warn"
        return at.error(Reason.HARDWARE_MISMATCH, message, fix)
    return at.warning(Reason.HARDWARE_MISMATCH, f"{message} (unconfirmed)", fix)


def machine_for(cloud: str, name: str, accelerator: Accelerator | None) -> MachineType | None:
    """The row that a class comes closest to."""
    kind, count = (accelerator.type, accelerator.count) if accelerator else ("", 0)
    rows = catalogue().find(cloud, name)
    return max(rows, key=lambda r: (r.accelerator_type == kind, r.count == count), default=None)


def check_machine(
    provisioning: Provisioning, machine: MachineType | None, at: At
) -> Iterator[Problem]:
    block, name = provisioning.block, provisioning.block.catalogue_name
    block_at = at / provisioning.provider.lower()
    if machine is None or not machine.confirmed:
        yield _unverified(provisioning, machine, block_at / block.machine_field)
    if machine is None:
        return
    if provisioning.architecture not in (None, machine.architecture):
        message, fix = f"{name} is {machine.architecture}", "remove architecture"
        yield mismatch(at / "architecture", message, fix, confirmed=machine.confirmed)
    if block.accelerator and not machine.count:
        message, fix = f"{name} has no GPU", "choose a GPU machine"
        yield mismatch(block_at / block.machine_field, message, fix, confirmed=machine.confirmed)
    elif block.accelerator:
        yield from _check_accelerator(block.accelerator, name, machine, block_at / "accelerator")
    elif machine.count and "*" not in machine.machine:
        message = f"{name} has {machine.count} x {machine.model}, which nothing could claim"
        yield block_at.warning(Reason.HARDWARE_MISMATCH, message, "choose a machine with no GPU")


def misspelling_of(cloud: str, name: str) -> str:
    """The known machine that an unknown name is very like, if there is one."""
    return nearest(name, catalogue().names(cloud), cutoff=0.85) or ""


def _unverified(provisioning: Provisioning, machine: MachineType | None, at: At) -> Problem:
    name = provisioning.block.catalogue_name
    fix = "compare the class with a real node's ResourceSlices, using gpupools check"
    if machine:
        return at.warning(Reason.HARDWARE_UNVERIFIED, f"our facts on {name} are unconfirmed", fix)
    if guess := misspelling_of(provisioning.provider, name):
        fix = f"did you mean {guess}? If not, {fix}"
    return at.warning(Reason.HARDWARE_UNVERIFIED, f"{quoted(name)} is not in the catalogue", fix)


def _check_accelerator(
    given: Accelerator, name: str, machine: MachineType, at: At
) -> Iterator[Problem]:
    rows, sure = catalogue().find(machine.cloud, name), machine.confirmed
    if machine.accelerator_type and given.type != machine.accelerator_type:
        fix = f"use {' or '.join(sorted({row.accelerator_type for row in rows}))}"
        yield mismatch(
            at / "type", f"{name} does not take {quoted(given.type)}", fix, confirmed=sure
        )
    elif _names_another_model(given.type, machine):
        message = f"{name} has the {machine.model}, not {quoted(given.type)}"
        yield mismatch(at / "type", message, f"use {accelerator_type(machine)}", confirmed=sure)
    if given.count != machine.count:
        counts = [r.count for r in rows if r.accelerator_type == machine.accelerator_type]
        message = f"{name} has {' or '.join(map(str, counts))} x {machine.model}, not {given.count}"
        yield mismatch(at / "count", message, "correct the count", confirmed=sure)


def accelerator_type(machine: MachineType) -> str:
    return machine.accelerator_type or f"{machine.vendor}-{machine.model}".lower().replace(" ", "-")


def _names_another_model(text: str, machine: MachineType) -> bool:
    """The type is free text on most clouds, so only a model that we know can contradict."""
    words = set(re.split("[^a-z0-9]+", text.lower()))
    if words.isdisjoint(machine.model.lower().split()):
        models = {row.model.lower() for rows in catalogue().machines.values() for row in rows}
        return not words.isdisjoint(models)
    return False


def check_card(
    card: Card, gpus: tuple[Gpu, ...], machine: MachineType | None, fields: Mapping[str, At]
) -> Iterator[Problem]:
    """`fields` says where the class declares each of the card's facts."""
    sure = bool(machine and machine.confirmed)
    if machine and machine.count and card.vendor not in ("", machine.vendor):
        message = f"the machine's {machine.model} is made by {machine.vendor}, not {card.vendor}"
        yield mismatch(fields["vendor"], message, "use that vendor's driver", confirmed=sure)
        return
    sure = sure and all(gpu.confirmed for gpu in gpus)
    for fact in ("product_name", "architecture", "compute_capability"):
        known = sorted({getattr(gpu, fact) for gpu in gpus} - {""})
        if known and (declared := getattr(card, fact)) and declared not in known:
            message = (
                f"the driver will publish {listed(map(quoted, known))}, not {quoted(declared)}"
            )
            yield mismatch(fields[fact], message, "declare that", confirmed=sure)
    if card.memory is not None and (mib := memory_mib(gpus, machine)):
        yield from _check_memory(card.memory, mib, fields["memory"], sure)


def memory_mib(gpus: tuple[Gpu, ...], machine: MachineType | None) -> list[int]:
    """What one GPU may publish: measured if it ever was, else the nominal size."""
    if gpus or not machine:
        return [gpu.memory_mib for gpu in gpus]
    mib = machine.seen_mib or (machine.nominal_gib or 0) * 1024
    return [mib] if mib else []


def _check_memory(declared: Fraction, mib: list[int], at: At, sure: bool) -> Iterator[Problem]:
    real = max(mib) * MIB
    if declared <= real and any(within_tolerance(size * MIB, declared) for size in mib):
        return
    given = Quantity.of(declared)
    if declared > real:
        message = f"the GPU has {max(mib)}Mi, {Quantity.of(declared - real)} short of {given}"
    else:
        message = f"the GPU has {max(mib)}Mi, so a DeviceClass for {given} would not match it"
    yield mismatch(at, message, f"declare {max(mib)}Mi", confirmed=sure)
