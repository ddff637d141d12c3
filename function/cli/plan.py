"""`gpupools plan`."""

from collections.abc import Iterator
from typing import Any

import click

from function.api.base import INFERENCE_CLUSTER
from function.api.status import Phase, PoolStatus
from function.cli import common, documents
from function.cli.documents import dig
from function.cli.reconcile import Reconciled, World
from function.cli.render import rank
from function.core import keys, names
from function.core.keys import Key, PoolKey
from function.core.objects import Json
from function.core.problems import Problem, Reason, errors, listed, nearest
from function.core.result import Cause

_ACTIONS = ("create", "change", "replace", "hold", "delete")
_PATHS_SHOWN = 4


@click.command("plan")
@common.paths_argument
@common.observed_option(required=True)
@common.namespace_option
@common.deletion_policy_option
@common.output_option("text")
def command(
    paths: tuple[str, ...],
    observed: tuple[str, ...],
    namespace: str,
    deletion_policy: str,
    output: str,
) -> None:
    """Say what applying PATH would create, change, replace, hold or delete."""
    world = World(documents.read(paths), documents.read(observed), namespace, deletion_policy)
    refusals = list(_drop_what_the_server_would(world))
    for live in world.live.items:
        # With no generation to compare, the function takes a reported size at its word, and does
        # not first wait for the provider to read the cloud again.
        if isinstance(metadata := live.body.get("metadata"), dict):
            metadata.pop("generation", None)
    results = world.reconcile()
    steps = [step for result in results for step in _steps(result)]
    problems = world.problems(results) + refusals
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


def _drop_what_the_server_would(world: World) -> Iterator[Problem]:
    """An empty or misspelt `nodePools` is an error, but not every client stops at it. What is
    then stored has no such field, and that is what must be planned.
    """
    for xr in world.given.composites:
        spec = xr.body.get("spec")
        if xr.kind != INFERENCE_CLUSTER or not isinstance(spec, dict) or spec.get("nodePools"):
            continue
        for name in [name for name in spec if nearest(str(name), ["nodePools"], cutoff=0.8)]:
            if name != "nodePools":
                message = "there is no such field, and kubectl apply --validate=warn drops it"
                reason, fix = Reason.UNKNOWN_FIELD, "did you mean nodePools?"
            elif spec[name] == []:
                message = "it is empty, which server-side apply stores as no field at all"
                reason, fix = Reason.INVALID_FIELD, "give at least 1 entry, or remove the field"
            else:
                continue
            del spec[name]
            yield (xr.at / "spec" / name).error(reason, f"{message}; the plan is for that", fix)


def _steps(reconciled: Reconciled) -> Iterator[Json]:
    resources = reconciled.result.resources
    for key in map(keys.parse, sorted({*resources, *reconciled.observed}, key=rank)):
        if verdict := _verdict(reconciled, key):
            body = resources.get(key) or reconciled.observed[key]
            what = {"key": key, "kind": body.get("kind"), "name": dig(body, "metadata", "name")}
            xr = reconciled.xr.at.object
            yield {"action": verdict[0], "xr": xr, **what, "detail": verdict[1]}


def _verdict(reconciled: Reconciled, key: Key) -> tuple[str, str] | None:
    result, old = reconciled.result, reconciled.observed.get(key)
    if old is None:
        return "create", ""
    if result.fatal or (key in result.retained and errors(result.problems)):
        return "hold", "kept as it is until the errors are mended"
    if key in result.retained:
        return "hold", "kept for as long as anything may need it"
    if isinstance(key, PoolKey) and (verdict := _pool_verdict(reconciled, key)):
        return verdict
    if key not in result.resources:
        recreated = any(d.key == key and d.cause is Cause.RECREATED for d in result.deletions)
        return ("replace", "its spec is immutable") if recreated else ("delete", "")
    edits = _edits(reconciled, key)
    return ("change", edits) if edits else None


def _pool_verdict(reconciled: Reconciled, key: PoolKey) -> tuple[str, str] | None:
    """None if the pool is simply kept, or edited in place."""
    pools = reconciled.cluster_status.schedulable_pools or ()
    pool = next((p for p in pools if (p.id or p.name) == key.pool_id), PoolStatus(name=""))
    replacement = pool.replacement if key.generation <= (pool.generation or 0) else None
    changes = "; ".join(replacement.changes if replacement else ())
    # A retirement, since a deletion may have to wait one reconcile for the right policies.
    cause = next((r.cause for r in reconciled.result.intent.retirements if r.key == key), None)
    if cause is Cause.ORPHANED:
        return "delete", "its resource only: the cloud pool is left running"
    if changes and pool.phase == Phase.REPLACING and cause is not Cause.ABANDONED:
        return "replace", changes
    if cause:
        return "delete", "with its nodes"
    if replacement and changes:
        also = f"; in place: {edits}" if (edits := _edits(reconciled, key)) else ""
        return "hold", f"{changes}; to replace it, approve {replacement.token}{also}"
    if _goes_by_itself(pool) and not errors(reconciled.result.problems):
        return "delete", "with its nodes, once what was added in its place has its own"
    if pool.phase == Phase.RETAINED:
        return "hold", "it runs on with no entry: see the warning PoolRetained"
    if pool.phase == Phase.HELD:
        return "hold", "kept as it is until its problems are mended"
    return None


def _goes_by_itself(pool: PoolStatus) -> bool:
    if not (removal := pool.removal):
        return False
    return not (pool.deletion_policy or removal.never_listed or removal.field_vanished)


def _edits(reconciled: Reconciled, key: Key) -> str:
    paths = list(_differing(reconciled.result.resources[key], reconciled.observed[key], ""))
    return listed(paths[:_PATHS_SHOWN]) + (", ..." if paths[_PATHS_SHOWN:] else "")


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
