"""What an edit does, read from the declaration on each field of Pool and of a cloud's Settings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from function.clouds.cloud import AnyCloud
from function.core import names
from function.core.objects import Json
from function.core.problems import quoted
from function.pools.model import Change, Declared, Pool, Reach, Recorded


def declarations(model: type[Recorded]) -> Iterator[tuple[str, Declared]]:
    """Each field that users can edit, by its name in the model."""
    for name, field in model.model_fields.items():
        for declared in (item for item in field.metadata if isinstance(item, Declared)):
            yield name, replace(declared, shown_as=declared.shown_as or str(field.alias))


@cache
def declared_for(cloud: AnyCloud) -> Mapping[str, Declared]:
    """Pool's fields on this cloud, where some that are in place elsewhere may need new nodes."""
    rebuilding = cloud.facts.rebuilds_nodes_for
    return {
        name: replace(declared, change=Change.NEW_NODES) if name in rebuilding else declared
        for name, declared in declarations(Pool)
    }


def recipe(cloud: AnyCloud, pool: Pool) -> Json:
    """All that takes a new generation to change.

    A setting is left out while it has its default, so that a record from before the setting
    existed has the same recipe. One that this release does not know is left out too.
    """
    fields = {
        declared.shown_as: getattr(pool, name)
        for name, declared in declared_for(cloud).items()
        if declared.change is Change.NEW_NODES and name != "settings"
    }
    fields["capacityType"] = "Spot" if pool.spot else "OnDemand"
    return {**fields, **cloud.settings_of(pool).model_dump(by_alias=True, exclude_defaults=True)}


def differences(cloud: AnyCloud, old: Pool, new: Pool) -> tuple[str, ...]:
    """The edits from `old` to `new` that need new nodes, as status shows them."""
    before, after = recipe(cloud, old), recipe(cloud, new)
    return tuple(
        f"{name}: {quoted(before.get(name))} -> {quoted(after.get(name))}"
        for name in sorted(before | after)
        if before.get(name) != after.get(name)
    )


def in_place(cloud: AnyCloud, pool: Pool, reach: Reach) -> Json:
    """The values of the pool's in-place fields that have this reach, by their names in Pool."""
    return {
        name: getattr(pool, name)
        for name, declared in declared_for(cloud).items()
        if declared.change is Change.IN_PLACE and declared.reach is reach
    }


def digest(cloud: AnyCloud, cluster: str, generation: int, old: Pool, new: Pool) -> str:
    """Names one change to one generation, so that a forgotten token approves nothing later.

    Tokens are in users' manifests, so this may never change for an edit that a release offered
    one for. A field that has come to need new nodes since is covered only if it is edited.
    """
    before, after = (pool.cluster | recipe(cloud, pool) for pool in (old, new))
    for name in cloud.facts.rebuilds_nodes_for:
        if before[shown := declared_for(cloud)[name].shown_as] == after[shown]:
            del before[shown], after[shown]
    return names.digest(cluster, old.id, generation, before, after)
