"""`gpupools plan`."""

from collections.abc import Iterator
from typing import Any

import click

from function import names
from function.cli import common, documents
from function.cli.documents import dig
from function.cli.reconcile import Reconciled, World
from function.cli.render import rank
from function.compose.generations import Phase
from function.plan import Json
from function.problems import listed

_ACTIONS = ("create", "change", "replace", "hold", "delete")
_PATHS_SHOWN = 4


@click.command("plan")
@common.paths_argument
@common.observed_option(required=True)
@common.namespace_option
@common.output_option("text")
def command(paths: tuple[str, ...], observed: tuple[str, ...], namespace: str, output: str) -> None:
    """Say what applying PATH would create, change, replace, hold or delete."""
    world = World(documents.read(paths), documents.read(observed), namespace)
    results = world.reconcile()
    steps = [step for result in results for step in _steps(result)]
    problems = world.problems(results)
    if output == "json":
        common.print_json({"changes": steps, "problems": common.located(problems, world.place)})
    elif steps:
        columns = ("action", "xr", "key", "detail")
        common.print_table([c.upper() for c in columns], ([s[c] for c in columns] for s in steps))
        counts = ((action, sum(s["action"] == action for s in steps)) for action in _ACTIONS)
        click.echo(f"\n{listed(f'{count} to {action}' for action, count in counts)}.")
    elif results:
        click.echo("No changes.")
    common.finish(problems, world.place)


def _steps(result: Reconciled) -> Iterator[Json]:
    plan = result.plan
    for key in sorted({*plan.resources, *result.observed}, key=rank):
        if verdict := _verdict(result, key):
            body = plan.resources.get(key) or result.observed[key]
            what = {"key": key, "kind": body.get("kind"), "name": dig(body, "metadata", "name")}
            yield {"action": verdict[0], "xr": result.xr.at.object, **what, "detail": verdict[1]}


def _verdict(result: Reconciled, key: str) -> tuple[str, str] | None:
    plan, old = result.plan, result.observed.get(key)
    if old is None:
        return "create", ""
    if plan.fatal or key in plan.held:
        return "hold", "kept as it is until the errors are mended"
    pool = _pool_status(result, key)
    changes = "; ".join(dig(pool, "replacement", "changes") or ())
    if changes and pool["phase"] == Phase.REPLACING:
        return "replace", changes
    if key in plan.replaced:
        return "replace", "its spec is immutable"
    if key not in plan.resources:
        return "delete", "with its nodes" if names.parse_pool_key(key) else ""
    paths = list(_differing(plan.resources[key], old, ""))
    edits = listed(paths[:_PATHS_SHOWN]) + (", ..." if paths[_PATHS_SHOWN:] else "")
    if changes:
        also = f"; in place: {edits}" if edits else ""
        return "hold", f"{changes}; to replace it, approve {pool['replacement']['token']}{also}"
    return ("change", edits) if edits else None


def _pool_status(result: Reconciled, key: str) -> Json:
    """Of the pool that this is the outgoing or serving generation of."""
    name, number = names.parse_pool_key(key) or ("", 0)
    pools = result.plan.status.get("schedulablePools", ())
    return next((p for p in pools if p["name"] == name and number <= p.get("generation", 0)), {})


def _differing(wanted: Any, live: Any, path: str) -> Iterator[str]:
    """Fields that only the live object has are the server's or the provider's, and not changes."""
    if isinstance(wanted, dict) and isinstance(live, dict) and not path.endswith(".manifest"):
        for name, value in wanted.items():
            yield from _differing(value, live.get(name), f"{path}.{name}")
    elif isinstance(wanted, list) and isinstance(live, list) and len(wanted) == len(live):
        for index, pair in enumerate(zip(wanted, live, strict=True)):
            yield from _differing(*pair, f"{path}[{index}]")
    elif wanted != live:
        yield "its record" if path.endswith(names.RECORD) else path.removeprefix(".")
