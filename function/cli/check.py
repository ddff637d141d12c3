"""`gpupools check`."""

from collections.abc import Iterator

import click

from function.cli import common, documents
from function.cli.documents import Documents
from function.cli.places import real_nodes, sites_of
from function.cli.reconcile import World
from function.core.problems import Problem, errors
from function.dra.compare import compare


@click.command("check")
@common.paths_argument
@common.namespace_option
@common.output_option("text")
def command(paths: tuple[str, ...], namespace: str, output: str) -> None:
    """Report problems only.

    If PATH holds ResourceSlices, also report where a class differs from that hardware.
    """
    world = World(documents.read(paths), namespace=namespace)
    hardware = list(_against_hardware(world.given))
    problems = world.problems(world.reconcile()) + hardware
    if output == "json":
        common.print_json({"problems": common.located(problems, world.place)})
        raise SystemExit(1 if errors(problems) else 0)
    common.finish(problems, world.place)


def _against_hardware(given: Documents) -> Iterator[Problem]:
    if not (nodes := real_nodes(given)):
        return
    classes = sites_of(given)
    lenient = {
        d.at.object for d in given.items if documents.dig(d.body, "spec", "hardwareCheck") == "Warn"
    }
    for problem in compare(list(classes.values()), nodes):
        yield problem.as_warning() if problem.object in lenient else problem
