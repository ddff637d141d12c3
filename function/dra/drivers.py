"""Which DRA drivers a cluster's pools need, and how each would be installed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from function.core import names
from function.core.objects import Json, Kind
from function.dra.dialects.charts import Chart, Install
from function.dra.publication import Listing
from function.dra.sites import Site, affinity, pools_of, tolerations

QUOTA = Kind("v1", "ResourceQuota")


@dataclass(frozen=True, slots=True)
class Driver:
    name: str
    pools: tuple[str, ...]
    gates: list[str]
    kubernetes_gates: list[str]
    charts: list[Chart]
    prerequisites: list[str]


def drivers_for(
    sites: Sequence[Site], listings: Sequence[Listing], driver_root: str | None
) -> Iterator[Driver]:
    for name in sorted({entry.spec.driver for site in sites for entry in site.claimed}):
        hosts = [site for site in sites if any(e.spec.driver == name for e in site.claimed)]
        entries = [e for site in hosts for e in site.claimed if e.spec.driver == name]
        offers = [listing.offer for listing in listings]
        needs = [o.gates for o in offers if o.dialect and o.dialect.driver == name]
        install = Install(
            affinity(hosts),
            _shared_labels(hosts),
            tolerations(hosts),
            frozenset().union(*(gates.driver for gates in needs)),
            driver_root,
            frozenset(str(entry.spec.device_class_name) for entry in entries),
            tuple(entry.machine for entry in entries if entry.machine),
        )
        dialect = entries[0].dialect
        yield Driver(
            name,
            pools_of(hosts),
            sorted(install.gates),
            sorted({gate for gates in needs for gate in gates.kubernetes}),
            dialect.charts(install),
            list(dialect.prerequisites(install)),
        )


def _shared_labels(sites: Sequence[Site]) -> Json:
    return {
        key: value
        for key, value in sites[0].labels.items()
        if key.startswith(names.DOMAIN) and all(site.labels.get(key) == value for site in sites)
    }


def priority_quota(chart: Chart) -> Json | None:
    """Drivers run at a system priority, which some clusters admit only under such a quota."""
    if chart.namespace == "kube-system":
        return None
    priorities = ["system-node-critical", "system-cluster-critical"]
    scope = {"scopeName": "PriorityClass", "operator": "In", "values": priorities}
    spec = {"hard": {"pods": "1000"}, "scopeSelector": {"matchExpressions": [scope]}}
    return QUOTA.named(f"{chart.name}-critical-pods", chart.namespace, spec=spec)
