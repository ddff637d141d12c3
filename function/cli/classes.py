"""`gpupools class new` and `gpupools class discover`."""

import click

from function.api.base import INFERENCE_CLASS
from function.cli import common, documents
from function.cli.places import real_nodes
from function.clouds import CLOUDS
from function.core import names
from function.core.objects import Json
from function.core.problems import At, Problem, Reason, listed, nearest, quoted
from function.dra.describe import device_of_machine
from function.hardware.catalogue import MachineType, catalogue
from function.hardware.checks import accelerator_type

_name_option = click.option("--name", help="The class's name.")


@click.group("class")
def command() -> None:
    """Write a correct InferenceClass."""


@command.command()
@click.argument("cloud", type=click.Choice(list(CLOUDS), case_sensitive=False))
@click.argument("machine")
@_name_option
@click.option("--accelerator", metavar="TYPE", help="For a machine that takes a choice of GPU.")
@click.option("--count", type=int, help="For a machine that takes a choice of GPU count.")
@common.output_option("yaml")
def new(
    cloud: str, machine: str, name: str, accelerator: str, count: int | None, output: str
) -> None:
    """From the catalogue. A machine with two names, as on Nebius, is PLATFORM/PRESET."""
    at, rows = At(f"{cloud} machine {machine}"), catalogue().find(cloud, machine)
    chosen = [
        row
        for row in rows
        if accelerator in (None, accelerator_type(row)) and count in (None, row.count)
    ]
    if not chosen or not (device := device_of_machine(chosen[0])):
        common.finish([_not_found(cloud, machine, rows, at)], lambda _: "")
    spec = {"provisioning": _provisioning(chosen[0], machine), "devices": [device]}
    name = name or names.slug(f"{cloud}-{machine.removeprefix('Standard_')}", 58)
    common.print_objects([INFERENCE_CLASS.named(name, spec=spec)], output)
    problems = []
    if len(chosen) > 1:
        message = f"it takes several accelerators, and this class has {_choices(chosen[:1])}"
        problems.append(
            at.notice(Reason.NO_EFFECT, message, "choose with --accelerator and --count")
        )
    if chosen[0].count and not (chosen[0].gpus and chosen[0].confirmed):
        message = "the catalogue has no measurement of this GPU, so its memory is an estimate"
        fix = "run gpupools class discover on a real node's ResourceSlices"
        problems.append(at.warning(Reason.HARDWARE_UNVERIFIED, message, fix))
    common.finish(problems, lambda _: "")


def _provisioning(row: MachineType, machine: str) -> Json:
    block: Json = {**CLOUDS[row.cloud].facts.machine_model.fields_for(machine)}
    if row.count:
        block["accelerator"] = {"type": accelerator_type(row), "count": row.count}
    return {"provider": row.cloud, "architecture": row.architecture, row.cloud.lower(): block}


def _choices(rows: list[MachineType]) -> str:
    return listed(f"{row.count} x {accelerator_type(row)}" for row in rows)


def _not_found(cloud: str, machine: str, rows: list[MachineType], at: At) -> Problem:
    if rows and rows[0].count:
        return at.error(Reason.HARDWARE_MISMATCH, "it has no such GPU", f"use {_choices(rows)}")
    guess = nearest(machine, catalogue().names(cloud))
    fix = f"did you mean {guess}?" if guess and not rows else "use gpupools class discover"
    message = f"the catalogue has no device to offer for {quoted(machine)}"
    return at.error(Reason.HARDWARE_UNVERIFIED, message, fix)


@command.command()
@common.paths_argument
@_name_option
@common.output_option("yaml")
def discover(paths: tuple[str, ...], name: str, output: str) -> None:
    """From real nodes, one class for each kind: kubectl get resourceslices -o yaml."""
    given = documents.read(paths)
    nodes = [node for node in real_nodes(given) if node.entries]
    classes: list[Json] = []
    for node in nodes:
        if all(node.devices("") != earlier.devices("") for earlier in nodes[: nodes.index(node)]):
            numbered = f"{name}-{len(classes) + 1}" if classes else name
            chosen = numbered if name else names.slug(node.name, 40)
            classes.append(INFERENCE_CLASS.named(chosen, spec={"devices": node.devices(chosen)}))
    common.print_objects(classes, output)
    problems = list(given.problems)
    if not (classes or problems):
        fix = "save them with kubectl get resourceslices -o yaml"
        problems.append(At("PATH").error(Reason.EMPTY_REQUEST, "there are no devices in it", fix))
    common.finish(problems, given.place)
