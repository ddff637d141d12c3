"""How each provider reads a pool's spec and reports a real pool, from its source and not ours."""

from copy import deepcopy

from tests.sim.paths import get, put

EXTERNAL_NAME = "metadata.annotations[crossplane.io/external-name]"
MINUTE = 60


class RefusedError(Exception):
    """The provider or the cloud would not make an update."""


class Provider:
    source: str
    group: str
    cluster: dict
    """The cloud's block of an InferenceCluster."""
    machines: tuple[str, str]
    """Two that a pool could move between. Their GPUs differ."""
    zones = ()

    # Paths under forProvider.
    cluster_path = "clusterId"
    machine_path: str
    size = "nodeCount"
    """Under forProvider it is enforced. Under initProvider it is only the start."""
    bounds = ()
    labels = "labels"
    taints = "taint"
    frozen: tuple[str, ...]
    """An edit to one of these fails the whole update."""
    rebuilding = ()
    """An edit to one of these is accepted, and remakes every node."""

    name = "spec.forProvider.label"
    name_rule = "[a-z][-a-z0-9]{0,39}"
    node_label: str
    labelled_by_id = False
    relabels_nodes = False
    chooses_id = False
    """The cloud names the pool, so the provider finds it again only by an id that it was given."""
    reads_id_from_status = False
    honours_poll_annotation = False

    stock_out: str
    stock_out_seconds: int
    keeps_trying = False
    """After a stock-out, the pool fills by itself once there is stock."""

    def pool_kind(self, body):
        return body["apiVersion"].startswith(self.group) and "Node" in body["kind"]

    def machine(self, fields):
        return get(fields, self.machine_path)

    def zone_count(self, fields, cluster_zones):
        """What a size is multiplied by."""
        return 1

    def wanted_bounds(self, spec, real):
        bounds = tuple(get(spec["forProvider"], path) for path in self.bounds)
        return bounds if bounds and None not in bounds else None

    def wanted_size(self, spec, real):
        """Before it is multiplied by the zones. None leaves it as it is."""
        size = get(spec, f"forProvider.{self.size}")
        return get(spec, f"initProvider.{self.size}") if size is None and not real else size

    def check_update(self, real, size, bounds):
        pass

    def late_initialized(self, real):
        """By path: what the provider copies into a spec that lacks it."""
        return {}

    def at_provider(self, real):
        reported = deepcopy(real.settings) | {"id": real.id}
        for path, bound in zip(self.bounds, real.bounds or (), strict=False):
            put(reported, path, bound)
        return put(reported, self.size, real.target // real.zones)

    def reported_size(self, body):
        return get(body, f"status.atProvider.{self.size}")


class Gke(Provider):
    source, group = "GKE", "container.gcp"
    cluster = {"region": "us-central1", "clusterName": "prod"}
    machines = ("g2-standard-8", "a2-highgpu-1g")
    zones = ("us-central1-a",)
    cluster_path, machine_path = "cluster", "nodeConfig.machineType"
    bounds = ("autoscaling.totalMinNodeCount", "autoscaling.totalMaxNodeCount")
    labels, taints = "nodeConfig.labels", "nodeConfig.taint"
    frozen = (
        "location",
        *(f"nodeConfig.{name}" for name in ("guestAccelerator", "spot", "serviceAccount")),
        "nodeConfig.reservationAffinity",
    )
    rebuilding = (
        "nodeLocations",  # Dropping a zone deletes its nodes.
        *(f"nodeConfig.{name}" for name in ("machineType", "diskSizeGb", "resourceLabels")),
    )
    name, name_rule = EXTERNAL_NAME, "[a-z]([-a-z0-9]{0,38}[a-z0-9])?"
    node_label = "cloud.google.com/gke-nodepool"
    relabels_nodes = honours_poll_annotation = keeps_trying = True
    stock_out, stock_out_seconds = 'NodePool was created in the error state "ERROR"', 35 * MINUTE

    def zone_count(self, fields, cluster_zones):
        return len(fields.get("nodeLocations", ())) or cluster_zones

    def wanted_size(self, spec, real):
        size, first = (spec["forProvider"].get(name) for name in ("nodeCount", "initialNodeCount"))
        if size and first and not real:
            raise RefusedError("Cannot set both initial_node_count and node_count on node pool")
        return size if real else size or first or 0

    def check_update(self, real, size, bounds):
        if bounds and bounds[1] < max(bounds[0], 1):
            raise RefusedError("googleapi: Error 400: the maximum is too low, badRequest")

    def late_initialized(self, real):
        found = {self.taints: get(real.settings, self.taints)}
        if real.bounds:
            found |= dict(zip(self.bounds, real.bounds, strict=True))
            found["autoscaling.locationPolicy"] = "BALANCED"
        return {path: value for path, value in found.items() if value}

    def wanted_bounds(self, spec, real):
        block = spec["forProvider"].get("autoscaling")
        return block and (block.get("totalMinNodeCount", 0), block.get("totalMaxNodeCount", 0))

    def at_provider(self, real):
        zones = [f"us-central1-{letter}" for letter in "abcf"[: real.zones]]
        cluster = f"projects/acme/locations/us-central1/clusters/{real.cluster.split('/')[-1]}"
        usual = {"nodeLocations": zones, "project": "acme"}
        return usual | super().at_provider(real) | {"cluster": cluster}


class Eks(Provider):
    source, group = "EKS", "eks.aws"
    cluster = {"region": "us-west-2", "clusterName": "prod"}
    machines = ("g6.xlarge", "g6e.xlarge")
    zones = ("us-west-2a",)
    cluster_path, machine_path = "clusterName", "instanceTypes[0]"
    size = "scalingConfig.desiredSize"
    bounds = ("scalingConfig.minSize", "scalingConfig.maxSize")
    frozen = (
        *("instanceTypes", "amiType", "capacityType", "diskSize", "subnetIds", "subnetIdSelector"),
        *("nodeRoleArn", "launchTemplate.name"),
    )
    rebuilding = ("launchTemplate.version",)
    name, name_rule = EXTERNAL_NAME, "[A-Za-z0-9][-A-Za-z0-9_]{0,62}"
    node_label = "eks.amazonaws.com/nodegroup"
    relabels_nodes = True
    stock_out = "unexpected state 'CREATE_FAILED': InsufficientInstanceCapacity"
    stock_out_seconds = 25 * MINUTE

    def machine(self, fields):
        return super().machine(fields) or get(fields, "launchTemplate.name")

    def _scaling(self, spec, real):
        """Before upjet 2.4.2, any part of the block in forProvider brings the rest with it."""
        standing = get(spec, "forProvider.scalingConfig") or {}
        first = get(spec, "initProvider.scalingConfig") or {}
        return first | standing if standing or not real else {}

    def wanted_bounds(self, spec, real):
        scaling = self._scaling(spec, real)
        return (scaling["minSize"], scaling["maxSize"]) if scaling else real.bounds

    def wanted_size(self, spec, real):
        return self._scaling(spec, real).get("desiredSize")

    def check_update(self, real, size, bounds):
        if real and real.state == "failed":
            raise RefusedError("ResourceInUseException: the node group is not in the ACTIVE state")
        if not (bounds[0] <= size <= bounds[1] and bounds[1] >= 1):
            raise RefusedError("InvalidParameterException: the desired size is out of bounds")

    def at_provider(self, real):
        states = {"creating": "CREATING", "failed": "CREATE_FAILED", "deleting": "DELETING"}
        return super().at_provider(real) | {"status": states.get(real.state, "ACTIVE")}


class Aks(Provider):
    source, group = "AKS", "containerservice.azure"
    cluster = {"location": "eastus", "clusterId": "/subscriptions/s/managedClusters/prod"}
    machines = ("Standard_NC4as_T4_v3", "Standard_NC24ads_A100_v4")
    zones = ("1",)
    cluster_path, machine_path = "kubernetesClusterId", "vmSize"
    bounds = ("minCount", "maxCount")
    labels, taints = "nodeLabels", "nodeTaints"
    frozen = (
        *("vmSize", "gpuDriver", "priority", "osDiskSizeGb", "zones", "vnetSubnetId"),
        "capacityReservationGroupId",
    )
    name, name_rule = EXTERNAL_NAME, "[a-z][a-z0-9]{0,11}"
    node_label = "kubernetes.azure.com/agentpool"
    relabels_nodes = honours_poll_annotation = True
    stock_out, stock_out_seconds = 'polling failed: Status: "ZonalAllocationFailed"', 5 * MINUTE


class Nebius(Provider):
    source, group = "Nebius", "mk8s.nebius"
    cluster = {"clusterId": "mk8scluster-1"}
    machines = ("gpu-l40s-a/1gpu-8vcpu-32gb", "gpu-h100-sxm/1gpu-16vcpu-200gb")
    cluster_path = "parentId"
    size = "fixedNodeCount"
    bounds = ("autoscaling.minNodeCount", "autoscaling.maxNodeCount")
    labels, taints = "template.metadata.labels", "template.taints"
    frozen = ()
    rebuilding = tuple(
        f"template.{name}"
        for name in ("resources", "bootDisk", "preemptible", "gpuSettings", "reservationPolicy")
    )
    name, name_rule = "spec.forProvider.name", "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
    node_label = "nebius.com/node-group-id"
    labelled_by_id = chooses_id = reads_id_from_status = True
    honours_poll_annotation = keeps_trying = True
    stock_out, stock_out_seconds = "operation wait: NotEnoughResources", 60 * MINUTE

    def machine(self, fields):
        return "{platform}/{preset}".format_map(fields["template"]["resources"])

    def wanted_size(self, spec, real):
        if bounds := self.wanted_bounds(spec, real):
            return min(max(real.target if real else 0, bounds[0]), bounds[1])
        return super().wanted_size(spec, real)

    def at_provider(self, real):
        counts = {"targetNodeCount": real.target, "nodeCount": real.billed}
        state = "RUNNING" if real.nodes >= real.target else "PROVISIONING"
        status = counts | {"readyNodeCount": real.nodes, "state": state}
        return put(super().at_provider(real), self.size, None) | {"status": status}

    def reported_size(self, body):
        return get(body, "status.atProvider.status.nodeCount")


class Vultr(Provider):
    source, group = "Vultr", "vke.vultr"
    cluster = {"region": "ewr", "clusterId": "1234"}
    machines = ("vcg-l40s-16c-180g-48vram", "vcg-a100-12c-120g-80vram")
    machine_path, size, taints = "plan", "nodeQuantity", "taints"
    bounds = ("minNodes", "maxNodes")
    frozen = ("plan", "label")
    node_label = "vke.vultr.com/node-pool"
    chooses_id = True
    stock_out, stock_out_seconds = "timeout while waiting for state to become 'active'", 20 * MINUTE

    def at_provider(self, real):
        nodes = [{"status": "active" if n < real.nodes else "pending"} for n in range(real.target)]
        state = "active" if real.state == "running" else "pending"
        return super().at_provider(real) | {"status": state, "nodes": nodes}


class Civo(Provider):
    source, group = "Civo", "kubernetes.civo"
    cluster = {"region": "LON1", "clusterId": "1234"}
    machines = ("an.g1.l40s.kube.x1", "an.g1.a100sxm.kube.x1")
    machine_path = "size"
    frozen = ("size", "label")
    node_label = "kubernetes.civo.com/civo-node-pool"
    labelled_by_id = chooses_id = True
    stock_out, stock_out_seconds = "timeout waiting to create nodepool", 30 * MINUTE

    def at_provider(self, real):
        names = [f"{real.name}-{n}" for n in range(real.target)]  # Built or not.
        return super().at_provider(real) | {"instanceNames": names}


PROVIDERS = [Gke(), Eks(), Aks(), Nebius(), Vultr(), Civo()]
BY_SOURCE = {provider.source: provider for provider in PROVIDERS}


def provider_of(body):
    return next((provider for provider in PROVIDERS if provider.pool_kind(body)), None)
