"""`gpupools render`."""

from collections.abc import Iterator

import click

from function.cli import common, documents
from function.cli.reconcile import Reconciled, World
from function.compose.delivery import OBJECT
from function.core import names
from function.core.objects import Json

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
@common.deletion_policy_option
@common.output_option("yaml")
def command(
    paths: tuple[str, ...],
    observed: tuple[str, ...],
    unwrap: bool,
    namespace: str,
    deletion_policy: str,
    output: str,
) -> None:
    """Print each XR with its status, and then what it composes."""
    world = World(documents.read(paths), documents.read(observed), namespace, deletion_policy)
    results = world.reconcile()
    objects = [item for result in results for item in _objects(result, unwrap)]
    common.print_objects(objects, output)
    common.finish(world.problems(results), world.place)


def _objects(reconciled: Reconciled, unwrap: bool) -> Iterator[Json]:
    if (result := reconciled.result).fatal or result.status is None:
        return
    conditions = [
        {"type": c.type, "status": str(c.holds), "reason": c.reason}
        | ({"message": c.message} if c.message else {})
        for c in result.conditions
    ]
    status = result.status.model_dump(by_alias=True, exclude_none=True) | {"conditions": conditions}
    yield reconciled.xr.kind.named(reconciled.xr.metadata("name"), status=status)
    for key in sorted(result.resources, key=rank):
        body = result.resources[key]
        if unwrap and body["kind"] == OBJECT.kind:
            yield body["spec"]["forProvider"]["manifest"]
        else:
            annotations = {names.KEY_ANNOTATION: str(key)} | body["metadata"].get("annotations", {})
            yield body | {"metadata": body["metadata"] | {"annotations": annotations}}


def rank(key: str) -> tuple[int, str]:
    order = (*_ORDER, "", *_LAST)
    what = key.partition("/")[0]
    return order.index(what if what in order else ""), key
