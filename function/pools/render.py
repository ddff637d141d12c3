"""Wrap what a cloud renders in a managed resource, with its record and its management policies."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from function.clouds import CLOUDS, POOL_KINDS
from function.clouds.cloud import AnyCloud
from function.core import names, policies
from function.core.keys import Key, PoolKey, SupportKey
from function.core.objects import Json, omit_empty
from function.core.result import Resource
from function.core.retention import PoolKinds
from function.core.snapshot import Observed, Snapshot
from function.pools import probe, record
from function.pools.model import Generation, Pool, Target
from function.pools.observe import Existing, existing

# Providers built on crossplane-runtime 2.3 then read this pool sooner than every ten minutes.
_QUICK_POLL = "30s"


@dataclass(frozen=True, slots=True)
class Rendered:
    pool: Resource | None
    """None while it waits for one of its supports."""
    supports: list[Resource]
    is_orphan: bool
    """Deleting its resource would leave the cloud pool running."""

    @property
    def support_keys(self) -> tuple[SupportKey, ...]:
        return tuple(item.key for item in self.supports if isinstance(item.key, SupportKey))


def render(
    cloud: AnyCloud, generation: Generation, live: Existing | None, observed: Mapping[Key, Observed]
) -> Rendered:
    pool, facts = generation.pool, cloud.facts
    rendering = cloud.render(generation, observed)
    by_user = user_policies(cloud, live) if live else None
    actions = _our_policies(cloud, pool) & (policies.ALL if by_user is None else by_user)
    rendered = Rendered(None, list(rendering.supports), "Delete" not in actions)
    if rendering.for_provider is None:
        return rendered
    body = generation.target.managed(
        facts.pool_kind, generation.object_name, pool.credentials, rendering.for_provider
    )
    body["spec"] |= omit_empty(initProvider=rendering.init_provider)
    if pool.awaits_fresh_size:
        # Their order means nothing, but it is a change of spec, so the provider reads the cloud.
        body["spec"]["managementPolicies"] = policies.as_list(actions)[::-1]
    elif actions != policies.ALL:
        body["spec"]["managementPolicies"] = policies.as_list(actions)
    body["metadata"] |= _metadata(cloud, generation, live)
    return replace(rendered, pool=Resource(generation.key, body, rendering.needs))


def _metadata(cloud: AnyCloud, generation: Generation, live: Existing | None) -> Json:
    pool, external_name = generation.pool, cloud.cloud_name(generation)
    if cloud.facts.chooses_id:
        # Without late initialization the provider never saves it, and makes a second pool after
        # a restart.
        external_name = probe.cloud_id(live.observed) if live else ""
    annotations = {
        names.RECORD: record.write(pool, live.record if live else None),
        names.EXTERNAL_NAME: external_name,
        names.POLL_INTERVAL: _QUICK_POLL if pool.role or pool.unproven else "",
    }
    labels = {names.POOL_LABEL: pool.name, names.GENERATION_LABEL: str(generation.number)}
    return {"annotations": omit_empty(**annotations), "labels": labels}


def _our_policies(cloud: AnyCloud, pool: Pool) -> frozenset[str]:
    denied = {"LateInitialize": not cloud.facts.late_initializes}
    denied["Delete"] = pool.deletion_policy == "Orphan"
    return frozenset(action for action in policies.ALL if not denied.get(action))


def user_policies(cloud: AnyCloud, live: Existing) -> frozenset[str] | None:
    """The resource's policies, if somebody has taken an action out of those that we last sent."""
    sent = _our_policies(cloud, live.pool) - {"LateInitialize"}
    return None if sent <= live.observed.allowed else live.observed.allowed


def supports_of(
    rendered: Iterable[Rendered], left_behind: Collection[str], observed: Mapping[Key, Observed]
) -> Iterator[Resource]:
    """Each support once. None may be deleted while an orphan, now or to come, runs on it.

    `left_behind` has the keys of those that status says an orphan was left with. They are marked
    with an annotation too, which outlasts a lost status.
    """
    rendered = list(rendered)
    of_orphans = {key for item in rendered if item.is_orphan for key in item.support_keys}
    for key, support in {s.key: s for item in reversed(rendered) for s in item.supports}.items():
        live, body = observed.get(key), support.body
        is_left = key in left_behind or bool(live and names.ORPHANED in live.annotations)
        if is_left:
            body["metadata"].setdefault("annotations", {})[names.ORPHANED] = "true"
        if is_left or key in of_orphans:
            actions = (live.allowed if live else policies.ALL) - {"Delete"}
            body["spec"]["managementPolicies"] = policies.as_list(actions)
        yield support


def _from_record(snapshot: Snapshot, key: PoolKey) -> Resource | None:
    if not (live := existing(snapshot, key, snapshot.observed[key])):
        return None
    generation = Generation(Target(snapshot.name, live.observed.namespace), live.number, live.pool)
    return render(CLOUDS[live.pool.cloud], generation, live, snapshot.observed).pool


POOLS = PoolKinds(POOL_KINDS, _from_record)
