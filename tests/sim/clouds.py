"""What each provider does with a pool, written from the providers' behaviour and not from ours."""

from dataclasses import dataclass

from tests.sim.paths import get, put


@dataclass(frozen=True)
class Provider:
    source: str
    group: str
    cluster: dict
    machines: tuple[str, str]
    """Two that a pool could move between. Their GPUs differ."""
    size: str
    """Under forProvider it is enforced. Under initProvider it is only the start."""
    live_size: str
    labels: str
    taints: str
    frozen: tuple[str, ...]
    """An edit to one of these is refused, ignored, or rebuilds the nodes."""
    name: str
    name_rule: str
    zones: tuple[str, ...] = ()

    def pool_kind(self, body):
        return body["apiVersion"].startswith(self.group) and "Node" in body["kind"]

    def nodes(self, pool):
        return (get(pool, f"status.atProvider.{self.live_size}") or 0) * self._zones(pool)

    def resize(self, pool, nodes):
        put(pool, f"status.atProvider.{self.live_size}", nodes // self._zones(pool))
        if self.source == "Nebius":
            put(pool, "status.atProvider.status.readyNodeCount", nodes)

    def reconcile(self, pool):
        spec, live = pool["spec"], get(pool, f"status.atProvider.{self.live_size}")
        standing = get(spec, f"forProvider.{self.size}")
        starts = (
            get(spec, f"initProvider.{self.size}"),
            get(spec, "forProvider.initialNodeCount"),
            get(spec, "forProvider.autoscaling.minNodeCount"),
        )
        size = next(size for size in (standing, live, *starts) if size is not None)
        if self.source == "EKS":
            self._scale_group(pool, size, created=live is not None)
        self.resize(pool, size * self._zones(pool))

    def _scale_group(self, pool, size, created):
        bounds = get(pool, "spec.forProvider.scalingConfig")
        bounds = bounds or get(
            pool, f"{'status.atProvider' if created else 'spec.initProvider'}.scalingConfig"
        )
        assert bounds["minSize"] <= size <= bounds["maxSize"], "EKS answers 400"
        put(pool, "status.atProvider.scalingConfig", dict(bounds))

    def _zones(self, pool):
        return len(get(pool, "spec.forProvider.nodeLocations") or [None])


EXTERNAL_NAME = "metadata.annotations[crossplane.io/external-name]"
PROVIDERS = [
    Provider(
        "GKE",
        "container.gcp",
        {"region": "us-central1", "clusterName": "prod"},
        ("g2-standard-8", "a2-highgpu-1g"),
        "nodeCount",
        "nodeCount",
        "nodeConfig.labels",
        "nodeConfig.taint",
        tuple(f"nodeConfig.{f}" for f in ("machineType", "guestAccelerator", "spot", "diskSizeGb")),
        EXTERNAL_NAME,
        "[a-z]([-a-z0-9]{0,38}[a-z0-9])?",
        ("us-central1-a",),
    ),
    Provider(
        "EKS",
        "eks.aws",
        {"region": "us-west-2", "clusterName": "prod"},
        ("g6.xlarge", "g6e.xlarge"),
        "scalingConfig.desiredSize",
        "scalingConfig.desiredSize",
        "labels",
        "taint",
        (
            "instanceTypes",
            "amiType",
            "capacityType",
            "diskSize",
            "subnetIds",
            "launchTemplate.name",
        ),
        EXTERNAL_NAME,
        "[A-Za-z0-9][-A-Za-z0-9_]{0,62}",
        ("us-west-2a",),
    ),
    Provider(
        "AKS",
        "containerservice.azure",
        {"location": "eastus", "clusterId": "/subscriptions/s/managedClusters/prod"},
        ("Standard_NC4as_T4_v3", "Standard_NC24ads_A100_v4"),
        "nodeCount",
        "nodeCount",
        "nodeLabels",
        "nodeTaints",
        ("vmSize", "gpuDriver", "priority", "osDiskSizeGb", "zones"),
        EXTERNAL_NAME,
        "[a-z][a-z0-9]{0,11}",
        ("1",),
    ),
    Provider(
        "Nebius",
        "mk8s.nebius",
        {"clusterId": "mk8scluster-1"},
        ("gpu-l40s-a/1gpu-8vcpu-32gb", "gpu-h100-sxm/1gpu-16vcpu-200gb"),
        "fixedNodeCount",
        "status.nodeCount",
        "template.metadata.labels",
        "template.taints",
        tuple(f"template.{f}" for f in ("resources", "bootDisk", "preemptible", "gpuSettings")),
        "spec.forProvider.name",
        "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?",
    ),
    Provider(
        "Vultr",
        "vke.vultr",
        {"region": "ewr", "clusterId": "1234"},
        ("vcg-l40s-16c-180g-48vram", "vcg-a100-12c-120g-80vram"),
        "nodeQuantity",
        "nodeQuantity",
        "labels",
        "taints",
        ("plan", "label"),
        "spec.forProvider.label",
        "[a-z][-a-z0-9]{0,39}",
    ),
    Provider(
        "Civo",
        "kubernetes.civo",
        {"region": "LON1", "clusterId": "1234"},
        ("an.g1.l40s.kube.x1", "an.g1.a100sxm.kube.x1"),
        "nodeCount",
        "nodeCount",
        "labels",
        "taint",
        ("size", "label"),
        "spec.forProvider.label",
        "[a-z][-a-z0-9]{0,39}",
    ),
]
BY_SOURCE = {provider.source: provider for provider in PROVIDERS}


def provider_of(body):
    return next((provider for provider in PROVIDERS if provider.pool_kind(body)), None)
