"""`gpupools render`."""

from collections.abc import Iterator

import click

from function import names
from function.cli import common, documents
from function.cli.reconcile import Reconciled, World
from function.compose.delivery import OBJECT
from function.plan import Json

# What people came to see, then the machinery around it.
_ORDER = ("pool", "deviceclass", "resourceclaimtemplate", "resourceclaim")
_LAST = ("support", "protect", "order")


@click.command("render")
@common.paths_argument
@common.observed_option(required=False)
@click.option(
    "--unwrap", is_flag=True, help="Print what each Object holds, in place of the Object."
)
@common.namespace_option
@common.output_option("yaml")
def command(
    paths: tuple[str, ...], observed: tuple[str, ...], unwrap: bool, namespace: str, output: str
) -> None:
    """Print each XR with its status, and then what it composes."""
    world = World(documents.read(paths), documents.read(observed), namespace)
    results = world.reconcile()
    objects = [item for result in results for item in _objects(result, unwrap)]
    common.print_objects(objects, output)
    common.finish(world.problems(results), world.place)


def _objects(result: Reconciled, unwrap: bool) -> Iterator[Json]:
    if (plan := result.plan).fatal:
        return
    conditions = [
        {"type": c.type, "status": str(c.holds), "reason": c.reason}
        | ({"message": c.message} if c.message else {})
        for c in plan.conditions
    ]
    status = plan.status | {"conditions": conditions}
    yield result.xr.kind.named(result.xr.metadata("name"), status=status)
    for key in sorted(plan.resources, key=rank):
        body = plan.resources[key]
        if unwrap and body["kind"] == OBJECT.kind:
            yield body["spec"]["forProvider"]["manifest"]
        else:
            annotations = {names.KEY_ANNOTATION: key} | body["metadata"].get("annotations", {})
            yield body | {"metadata": body["metadata"] | {"annotations": annotations}}


def rank(key: str) -> tuple[int, str]:
    order = (*_ORDER, "", *_LAST)
    what = key.partition("/")[0]
    return order.index(what if what in order else ""), key
