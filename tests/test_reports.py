"""What each cloud reads from a pool's fields, when the provider has written only some of them."""

import pytest

from function.clouds import CLOUDS
from function.core.snapshot import Health, Observed


def report(source, at_provider, for_provider=None):
    fields = {f"status.atProvider.{name}": value for name, value in at_provider.items()}
    fields |= {f"spec.forProvider.{name}": value for name, value in (for_provider or {}).items()}
    pool = Observed(None, "gpu", "default", {}, {}, False, Health(ready=True), fields, dict)
    return CLOUDS[source].report(pool)


@pytest.mark.parametrize("source", CLOUDS)
def test_a_pool_that_was_never_read_has_no_size_and_no_count(source):
    seen = report(source, {})
    assert {seen.size, seen.target, seen.ready_nodes, seen.active_nodes, seen.bounds} == {None}


@pytest.mark.parametrize(
    ("reported", "asked", "size", "zones"),
    [
        (["a", "b", "c"], ["a"], 6, 3),
        (None, ["a", "b"], 4, 2),
        ([], [], 2, None),
        ("abc", None, 2, None),
    ],
)
def test_gke_reports_the_size_of_one_zone(reported, asked, size, zones):
    seen = report("GKE", {"nodeCount": 2, "nodeLocations": reported}, {"nodeLocations": asked})
    assert (seen.size, seen.zone_count) == (size, zones)


@pytest.mark.parametrize(
    ("least", "most", "bounds"), [(0, 8, (0, 8)), (0, None, None), (None, 8, None)]
)
def test_eks_has_bounds_only_when_both_are_reported(least, most, bounds):
    scaling = {"scalingConfig.minSize": least, "scalingConfig.maxSize": most}
    assert report("EKS", scaling).bounds == bounds


@pytest.mark.parametrize(
    ("fields", "active"),
    [
        ({"nodes": [{"status": "active"}, {"status": "active"}, {"status": "pending"}, "x"]}, 2),
        ({"status": "pending"}, 0),
        ({"status": "active"}, None),
    ],
)
def test_vultr_counts_the_machines_that_are_active(fields, active):
    assert report("Vultr", fields).active_nodes == active


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        ("AKS", {"kubernetesClusterId": "1234"}),
        ("Nebius", {"parentId": "1234"}),
        ("Nebius", {"parentId": "1234", "status.nodeCount": 1}),
        ("Vultr", {"clusterId": "1234"}),
        ("Civo", {"clusterId": "1234"}),
    ],
)
def test_a_report_names_the_cluster_that_the_pool_is_on(source, fields):
    assert report(source, fields).cluster == {"clusterId": "1234"}
