"""Google Kubernetes Engine. Its counts are per zone, and ours are totals."""

import re
from collections.abc import Iterator, Mapping

from function.api.inference_class import GkeMachine
from function.api.inference_cluster import Taint
from function.clouds import marks, rules
from function.clouds.cloud import Cloud, Feature, Order, given, with_external_name
from function.clouds.pool import Generation, Pool
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem, Reason

NODE_POOL = Kind("container.gcp.m.upbound.io/v1beta1", "NodePool")
NODES_PER_ZONE = "status.atProvider.nodeCount"
LOCATIONS = "status.atProvider.nodeLocations"
WANTED_LOCATIONS = "spec.forProvider.nodeLocations"
USUAL_ZONES = 3
_ZONE_SUFFIX = re.compile("-[a-z]$")
_TAG = re.compile("[a-z][-a-z0-9_]{0,62}=[-a-z0-9_]{0,63}")


class Gke(Cloud):
    source = "GKE"
    pool_kind = NODE_POOL
    machine_model = GkeMachine
    cluster_field = "clusterName"
    driver_root = "/home/kubernetes/bin/nvidia"
    features = frozenset(Feature) - {Feature.EFA, Feature.INFINIBAND}
    watched = {NODE_POOL: (NODES_PER_ZONE, LOCATIONS, WANTED_LOCATIONS)}

    def settings(self, order: Order) -> Json:
        accelerator = order.machine.accelerator
        return given(
            serviceAccount=order.cluster.service_account,
            accelerator=accelerator and accelerator.as_json(),
        )

    def check(self, pool: Pool, order: Order, at: At) -> Iterator[Problem]:
        region = _ZONE_SUFFIX.sub("", pool.cluster["region"])
        yield from rules.zones_in_region(pool, region, f"{region}-a", at)
        yield from _check_count(pool, at / "nodeCount")
        if pool.vendor not in ("", marks.NVIDIA):
            message, fix = "GKE has only NVIDIA GPUs", "use a class with an NVIDIA accelerator"
            yield (at / "className").error(Reason.UNSUPPORTED, message, fix)
        for key, value in pool.tags.items():
            if not _TAG.fullmatch(f"{key}={value}"):
                fix = "use up to 63 lower-case letters, digits, - and _; start keys with a letter"
                yield (at / "tags" / key).error(Reason.INVALID_FIELD, "GKE refuses this tag", fix)

    def wakes_from_zero(self, pool: Pool) -> bool:
        return pool.vendor == marks.NVIDIA

    def own_labels(self, pool: Pool) -> dict[str, str]:
        # Tells the autoscaler what a node that does not exist yet would publish.
        dra = {"cloud.google.com/gke-nvidia-gpu-dra-driver": "true"} if pool.accelerator else {}
        return marks.labels(pool) | dra

    def own_taints(self, pool: Pool) -> list[Taint]:
        return _added_by_gke(pool) + ([] if pool.accelerator else [marks.taint("")])

    def nodes(self, observed: Observed) -> int | None:
        per_zone = observed.count(NODES_PER_ZONE)
        zones = observed.fields.get(LOCATIONS) or observed.fields.get(WANTED_LOCATIONS)
        return per_zone and per_zone * (len(zones) if isinstance(zones, list) else 1)

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool = generation.pool
        fields = {
            **generation.target.reference("cluster", pool.cluster.get("clusterName")),
            "location": pool.cluster["region"],
            **given(project=pool.cluster.get("project"), nodeLocations=pool.zones),
            **_scaling(pool),
            "nodeConfig": self._node_config(pool),
        }
        resource = self.pool_resource(generation, fields)
        return [with_external_name(resource, self.cloud_name(generation))]

    def _node_config(self, pool: Pool) -> Json:
        driver = {"gpuDriverInstallationConfig": {"gpuDriverVersion": "DEFAULT"}}
        added = _added_by_gke(pool)
        return {
            "machineType": pool.machine,
            "diskSizeGb": pool.disk_size_gb,
            "imageType": "COS_CONTAINERD",
            "oauthScopes": ["https://www.googleapis.com/auth/cloud-platform"],
            "labels": self.node_labels(pool),
            **given(
                taint=marks.upper_case(t for t in self.node_taints(pool) if t not in added),
                guestAccelerator=pool.accelerator and [pool.accelerator.as_json() | driver],
                serviceAccount=pool.settings.get("serviceAccount"),
                resourceLabels=pool.tags,
                spot=pool.spot,
                reservationAffinity=pool.reservation and _affinity(pool.reservation),
            ),
        }


def _added_by_gke(pool: Pool) -> list[Taint]:
    """Pods must tolerate these, but a pool that lists them too is refused."""
    gpu = [marks.no_schedule(marks.taint(marks.NVIDIA).key, "present")] if pool.accelerator else []
    arm = [marks.no_schedule("kubernetes.io/arch", "arm64")] if pool.architecture == "arm64" else []
    return gpu + arm


def _zone_count(pool: Pool) -> int | None:
    return len(pool.zones) or (1 if _ZONE_SUFFIX.search(pool.cluster["region"]) else None)


def _per_zone(pool: Pool) -> int:
    return -(-pool.starting_nodes // (_zone_count(pool) or USUAL_ZONES))


def _scaling(pool: Pool) -> Json:
    if not pool.autoscaled:
        return {"nodeCount": _per_zone(pool)}
    bounds = {"totalMinNodeCount": pool.min_nodes, "totalMaxNodeCount": pool.max_nodes}
    return {"initialNodeCount": _per_zone(pool), "autoscaling": bounds}


def _check_count(pool: Pool, at: At) -> Iterator[Problem]:
    zones, each, asked = _zone_count(pool), _per_zone(pool), pool.starting_nodes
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
