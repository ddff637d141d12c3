"""Pools whose nodes the user provides: nothing is provisioned, but their devices are offered."""

from collections.abc import Iterator

from function import names
from function.api.inference_cluster import NodePool
from function.clouds import marks
from function.compose import pool_checks, pool_status
from function.compose.classes import forgiving
from function.compose.fleet import Fleet
from function.compose.pools import blame_class, find_class, vendor_of
from function.compose.references import References
from function.dra.sites import Site
from function.problems import At, Problem, Reason, errors


def existing_fleet(
    entries: list[NodePool], broken: frozenset[str], references: References, at: At
) -> Fleet:
    fleet = Fleet(undescribed=set(broken))
    fleet.status += [pool_status.unmanaged(name, None, None) for name in broken]
    for entry in entries:
        pool_at = (at / "spec" / "nodePools")[entry.name]
        reviewed, problems = find_class(entry, references, pool_at)
        # The class's machine is not what these nodes are.
        problems = forgiving(problems) if reviewed and reviewed.machine else problems
        problems += [*pool_checks.check_entry(entry, pool_at), *_unused(entry, pool_at)]
        fleet.problems += blame_class(entry, problems, pool_at)
        site = None
        if reviewed and reviewed.spec and reviewed.site and not errors(problems):
            vendor = marks.NVIDIA if reviewed.spec.claims_accelerator else ""
            customary = marks.taint(vendor and vendor_of(reviewed.site, vendor))
            taints = marks.merged([customary], entry.taints or [])
            labels = {**(entry.labels or {}), names.POOL_LABEL: entry.name}
            site = Site(entry.class_name, reviewed.site.entries, entry.name, taints, labels)
            fleet.sites.append(site)
        else:
            fleet.undescribed.add(entry.name)
        fleet.status.append(pool_status.unmanaged(entry.name, entry, site))
    fleet.status.sort(key=lambda status: status["name"])
    return fleet


def _unused(entry: NodePool, at: At) -> Iterator[Problem]:
    given = {"capacityBlock": entry.capacity_block, "labels": entry.labels}
    for field in [*pool_checks.features_used(entry), *filter(given.get, given)]:
        message = "nothing is provisioned on an Existing cluster, so this has no effect"
        yield (at / field).warning(Reason.NO_EFFECT, message, f"remove {field}")
