"""Google Kubernetes Engine. Its counts are per zone, and ours are totals."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated

from function.api.cluster_source import GkeCluster
from function.api.inference_class import Accelerator, GkeMachine
from function.api.inference_cluster import Taint
from function.clouds import labels_taints, rules
from function.clouds.cloud import Cloud, CloudInput, Rendering, Report
from function.clouds.facts import Bounds, Facts, Feature
from function.core.keys import Key
from function.core.objects import Json, Kind, omit_empty
from function.core.problems import At, Problem, Reason
from function.core.snapshot import Observed
from function.pools.model import NEW_NODES, Generation, Pool, Settings

NODE_POOL = Kind("container.gcp.m.upbound.io/v1beta1", "NodePool")
NODES_PER_ZONE = "status.atProvider.nodeCount"
LOCATIONS = "status.atProvider.nodeLocations"
WANTED_LOCATIONS = "spec.forProvider.nodeLocations"
CLUSTER = ("status.atProvider.cluster", "spec.forProvider.cluster")
PROJECT = ("status.atProvider.project", "spec.forProvider.project")
# Late initialization copies a field that we stop sending straight back into the spec. So once the
# spec has one of these, it is given a value that has no effect, and is never left out.
AUTOSCALING_IN_SPEC = "spec.forProvider.autoscaling"
TAINTS_IN_SPEC = "spec.forProvider.nodeConfig.taint"
USUAL_ZONES = 3
_ZONE_SUFFIX = re.compile("-[a-z]$")
_TAG = re.compile("[a-z][-a-z0-9_]{0,62}=[-a-z0-9_]{0,63}")
_CLUSTER_PATH = re.compile("projects/([^/]+)/(?:locations|zones)/[^/]+/clusters/([^/]+)")

Input = CloudInput[GkeCluster, GkeMachine]


class GkeSettings(Settings):
    service_account: Annotated[str | None, NEW_NODES] = None
    accelerator: Annotated[Accelerator | None, NEW_NODES] = None


class Gke(Cloud[GkeCluster, GkeMachine, GkeSettings]):
    settings_model = GkeSettings
    facts = Facts(
        source="GKE",
        pool_kind=NODE_POOL,
        machine_model=GkeMachine,
        features=frozenset(Feature) - {Feature.EFA, Feature.INFINIBAND, Feature.CAPACITY_BLOCKS},
        cluster_field="clusterName",
        driver_root="/home/kubernetes/bin/nvidia",
        wakes_from_zero=lambda pool: pool.vendor == labels_taints.NVIDIA,
        bounds=Bounds.LIMITS,
        rebuilds_nodes_for=("tags",),
        relabels_nodes=True,
        # Else all that GKE fills in would have to be rendered, such as a machine's local SSDs.
        late_initializes=True,
        node_label="cloud.google.com/gke-nodepool",
        keeps_trying=True,
        deadline_minutes=40,  # GKE takes 35 to report a stock-out.
        watched=(
            *(NODES_PER_ZONE, LOCATIONS, WANTED_LOCATIONS, AUTOSCALING_IN_SPEC, TAINTS_IN_SPEC),
            *(CLUSTER + PROJECT),
        ),
    )

    def settings(self, given: Input) -> GkeSettings:
        return GkeSettings(
            service_account=given.cluster.service_account, accelerator=given.machine.accelerator
        )

    def check(self, pool: Pool, given: Input, at: At) -> Iterator[Problem]:
        region = _ZONE_SUFFIX.sub("", pool.cluster["region"])
        yield from rules.zones_in_region(pool, region, f"{region}-a", at)
        yield from _check_count(pool, at / "nodeCount")
        if pool.vendor not in ("", labels_taints.NVIDIA):
            message, fix = "GKE has only NVIDIA GPUs", "use a class with an NVIDIA accelerator"
            yield (at / "className").error(Reason.UNSUPPORTED, message, fix)
        for key, value in pool.tags.items():
            if not _TAG.fullmatch(f"{key}={value}"):
                fix = "use up to 63 lower-case letters, digits, - and _; start keys with a letter"
                yield (at / "tags" / key).error(Reason.INVALID_FIELD, "GKE refuses this tag", fix)

    def own_labels(self, pool: Pool) -> dict[str, str]:
        # Tells the autoscaler what a node that does not exist yet would publish.
        return {"cloud.google.com/gke-nvidia-gpu-dra-driver": "true"} if pool.accelerator else {}

    def own_taints(self, pool: Pool) -> list[Taint]:
        return _added_by_gke(pool) + ([] if pool.accelerator else [labels_taints.taint("")])

    def report(self, observed: Observed) -> Report:
        """The size is the mean of the zones' targets, rounded down."""
        per_zone, zones = observed.count(NODES_PER_ZONE), _live_zone_count(observed)
        cluster = {"clusterName": observed.text(*CLUSTER), "project": observed.text(*PROJECT)}
        if path := _CLUSTER_PATH.search(cluster["clusterName"]):
            cluster["project"], cluster["clusterName"] = path.groups()
        spread = zones or 1
        size = None if per_zone is None else per_zone * spread
        return Report(size, rounding=spread - 1, zone_count=zones, cluster=cluster)

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        pool, live = generation.pool, observed.get(generation.key)
        node_config = self._node_config(pool)
        if live and TAINTS_IN_SPEC in live.fields:
            node_config.setdefault("taint", [])
        fields = {
            **generation.target.reference("cluster", pool.cluster.get("clusterName")),
            "location": pool.cluster["region"],
            **omit_empty(project=pool.cluster.get("project"), nodeLocations=pool.zones),
            **(_autoscaled(pool) if pool.autoscaled else _fixed(pool, live)),
            "nodeConfig": node_config,
        }
        if pool.respects_disruption_budgets:
            fields["nodeDrainConfig"] = [{"respectPdbDuringNodePoolDeletion": True}]
        return Rendering(fields)

    def _node_config(self, pool: Pool) -> Json:
        driver = {"gpuDriverInstallationConfig": {"gpuDriverVersion": "DEFAULT"}}
        added = _added_by_gke(pool)
        return {
            "machineType": pool.machine,
            "diskSizeGb": pool.disk_size_gb,
            "imageType": "COS_CONTAINERD",
            "oauthScopes": ["https://www.googleapis.com/auth/cloud-platform"],
            "labels": self.node_labels(pool),
            **omit_empty(
                taint=labels_taints.upper_case(t for t in self.node_taints(pool) if t not in added),
                guestAccelerator=pool.accelerator and [pool.accelerator.as_json() | driver],
                serviceAccount=self.settings_of(pool).service_account,
                resourceLabels=pool.tags,
                spot=pool.spot,
                reservationAffinity=pool.reservation and _affinity(pool.reservation),
            ),
        }


def _added_by_gke(pool: Pool) -> list[Taint]:
    """Pods must tolerate these, but a pool that lists them too is refused."""
    gpu = (
        [labels_taints.no_schedule(labels_taints.taint(labels_taints.NVIDIA).key, "present")]
        if pool.accelerator
        else []
    )
    arm = (
        [labels_taints.no_schedule("kubernetes.io/arch", "arm64")]
        if pool.architecture == "arm64"
        else []
    )
    return gpu + arm


def _zone_count(pool: Pool) -> int | None:
    return len(pool.zones) or (1 if _ZONE_SUFFIX.search(pool.cluster["region"]) else None)


def _live_zone_count(observed: Observed) -> int | None:
    zones = observed.fields.get(LOCATIONS) or observed.fields.get(WANTED_LOCATIONS)
    return len(zones) if zones and isinstance(zones, list) else None


def _per_zone(pool: Pool, nodes: int) -> int:
    """Rounded up. Learning of more zones than usual must not shrink each of them."""
    return -(-nodes // (_zone_count(pool) or min(pool.zone_count or USUAL_ZONES, USUAL_ZONES)))


def _autoscaling(least: int, most: int) -> Json:
    return {"autoscaling": {"totalMinNodeCount": least, "totalMaxNodeCount": most}}


def _autoscaled(pool: Pool) -> Json:
    if pool.resize_to is None:  # The provider refuses to create a pool that has both counts.
        return {"initialNodeCount": _per_zone(pool, pool.starting_nodes)} | _autoscaling(
            *pool.bounds
        )
    return {"nodeCount": _per_zone(pool, pool.resize_to)} | _autoscaling(*pool.bounds)


def _fixed(pool: Pool, live: Observed | None) -> Json:
    """A pool that was once autoscaled keeps its autoscaler, with both bounds at its size."""
    fields: Json = {"nodeCount": _per_zone(pool, pool.node_count)}
    if live and AUTOSCALING_IN_SPEC in live.fields:
        total = fields["nodeCount"] * (_live_zone_count(live) or _zone_count(pool) or USUAL_ZONES)
        fields |= _autoscaling(total, max(total, 1))
    return fields


def _check_count(pool: Pool, at: At) -> Iterator[Problem]:
    zones, each, asked = (
        _zone_count(pool),
        _per_zone(pool, pool.starting_nodes),
        pool.starting_nodes,
    )
    when = " at first" if pool.autoscaled else ""
    if zones is None and each:
        message = (
            f"GKE counts per zone and the pool lists none: it gets {each} in each zone of the "
            f"cluster, so with {USUAL_ZONES} zones {each * USUAL_ZONES} nodes will be billed{when}"
        )
        yield at.warning(Reason.NODE_COUNT_ROUNDED, message, "list the pool's zones")
    elif zones and each * zones != asked:
        message = f"GKE counts per zone, so {each * zones} nodes will be billed{when}, not {asked}"
        yield at.warning(
            Reason.NODE_COUNT_ROUNDED, message, f"use a multiple of {zones}, or one zone"
        )


def _affinity(reservation: Json) -> Json:
    name, project = reservation["name"], reservation.get("project")
    return {
        "consumeReservationType": "SPECIFIC_RESERVATION",
        "key": "compute.googleapis.com/reservation-name",
        "values": [f"projects/{project}/reservations/{name}" if project else name],
    }
