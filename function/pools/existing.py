"""Pools whose nodes the user provides: nothing is provisioned, but their devices are offered."""

from collections.abc import Collection, Iterator

from function.api.inference_cluster import NodePool
from function.api.status import Phase, PoolStatus
from function.clouds import labels_taints
from function.core import names
from function.core.problems import At, Problem, Reason, errors
from function.dra.sites import Site
from function.pools import checks, status
from function.pools.classes import forgiving
from function.pools.pool_set import PoolSet
from function.pools.references import References
from function.pools.resolve import blame_class, find_class, vendor_of


def existing_pools(
    entries: list[NodePool], broken: Collection[str], references: References, at: At
) -> PoolSet:
    pools = PoolSet(undescribed=set(broken))
    pools.status += [_status(name, None, None) for name in broken]
    for entry in entries:
        pool_at = (at / "spec" / "nodePools")[entry.name]
        reviewed, problems = find_class(entry, references, pool_at)
        # The class's machine is not what these nodes are.
        problems = forgiving(problems) if reviewed and reviewed.machine else problems
        problems += [*checks.check_entry(entry, pool_at), *_unused(entry, pool_at)]
        pools.problems += blame_class(entry, problems, pool_at)
        site = None
        if reviewed and reviewed.spec and reviewed.site and not errors(problems):
            vendor = labels_taints.NVIDIA if reviewed.spec.claims_accelerator else ""
            customary = labels_taints.taint(vendor and vendor_of(reviewed.site, vendor))
            taints = labels_taints.merged([customary], entry.taints or [])
            labels = {**(entry.labels or {}), names.POOL_LABEL: entry.name}
            site = Site(entry.class_name, reviewed.site.entries, entry.name, taints, labels)
            pools.sites.append(site)
        else:
            pools.undescribed.add(entry.name)
        pools.status.append(_status(entry.name, entry, site))
    return pools


def _status(name: str, entry: NodePool | None, site: Site | None) -> PoolStatus:
    if not (entry and site):
        return PoolStatus(name=name, phase=Phase.HELD.value)
    described = status.described([site], *checks.bounds(entry))
    return PoolStatus(name=name, phase=Phase.UNMANAGED.value).model_copy(update=described)


def _unused(entry: NodePool, at: At) -> Iterator[Problem]:
    given = {
        "labels": entry.labels,
        "previousName": entry.previous_name,
        "deletionPolicy": entry.deletion_policy,
    }
    for field in [*checks.features_used(entry), *filter(given.get, given)]:
        message = "nothing is provisioned on an Existing cluster, so this has no effect"
        yield (at / field).warning(Reason.NO_EFFECT, message, f"remove {field}")
