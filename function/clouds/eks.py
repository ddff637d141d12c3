"""Amazon EKS managed node groups."""

from collections.abc import Iterator, Mapping

from function import names
from function.api.cluster_source import CloudCluster
from function.api.inference_class import EksMachine
from function.api.inference_cluster import NodePool
from function.clouds import eks_support as support
from function.clouds import marks, rules
from function.clouds.cloud import (
    NO_LATE_INITIALIZATION,
    Cloud,
    Feature,
    Order,
    given,
    with_external_name,
)
from function.clouds.pool import Generation, Pool, Target
from function.plan import Json, Kind, Observed, Resource
from function.problems import At, Problem, Reason, listed, quoted

NODE_GROUP = Kind("eks.aws.m.upbound.io/v1beta1", "NodeGroup")
LIVE_SIZE, LIVE_MIN, LIVE_MAX = (
    f"status.atProvider.scalingConfig.{name}" for name in ("desiredSize", "minSize", "maxSize")
)
LIVE_STATE = "status.atProvider.status"
VERSION_IN_USE = "spec.forProvider.launchTemplate.version"
LATEST_VERSION = "status.atProvider.latestVersion"


class Eks(Cloud):
    source = "EKS"
    pool_kind = NODE_GROUP
    machine_model = EksMachine
    cluster_field = "clusterName"
    features = frozenset(Feature) - {Feature.INFINIBAND, Feature.AUTOSCALER}
    watched = {
        NODE_GROUP: (LIVE_SIZE, LIVE_MIN, LIVE_MAX, LIVE_STATE, VERSION_IN_USE),
        support.LAUNCH_TEMPLATE: (LATEST_VERSION,),
    }

    def settings(self, order: Order) -> Json:
        zones, efa = order.entry.zones, order.fabric.type == "EFA"
        subnets = {s.id for s in order.cluster.subnets or () if not zones or s.zone in zones}
        return given(
            nodeRoleArn=order.cluster.node_role_arn,
            subnets=sorted(subnets),
            fabric=efa and "EFA",
            # A new version of a launch template recycles every node.
            securityGroupIds=(efa or order.reservation) and order.cluster.security_group_ids,
        )

    def check(self, pool: Pool, order: Order, at: At) -> Iterator[Problem]:
        region = pool.cluster["region"]
        yield from rules.zones_in_region(pool, region, f"{region}a", at)
        yield from _check_subnets(pool, order, at / "zones")
        yield from _check_reservation(pool, at)
        yield from _check_fabric(pool, at / "fabric")
        if pool.vendor == marks.AMD:
            message, fix = "EKS has no node image for AMD GPUs", "use source: Existing for these"
            yield (at / "className").error(Reason.UNSUPPORTED, message, fix)
        for taint in pool.taints:
            if len(taint.key) > 63:
                message, fix = "EKS allows 63 characters in a taint's whole key", "shorten it"
                yield (at / "taints")[taint.key].error(Reason.UNSUPPORTED, message, fix)
        if pool.tags:
            message = "EKS puts these on the node group, and not on its instances"
            fix = "allocate instance costs by the tag eks:nodegroup-name"
            yield (at / "tags").notice(Reason.NO_EFFECT, message, fix)

    def capacity_block(
        self, cluster: CloudCluster, reservation_id: str, at: At
    ) -> tuple[Json, list[Problem]]:
        # The same as a CapacityReservation gives, so moving to one replaces nothing.
        region = cluster.identity["region"]
        return {"region": region, "type": "CapacityBlock", "id": reservation_id}, []

    def support_kinds(self, cluster: CloudCluster, pools: list[NodePool]) -> list[Kind]:
        templated = any(p.reservation_ref or p.capacity_block or p.fabric for p in pools)
        role = [] if cluster.as_json().get("nodeRoleArn") else [support.ROLE, support.ATTACHMENT]
        return role + [support.LAUNCH_TEMPLATE] * templated

    def kubeconfig_writer(self, target: Target, cluster: CloudCluster) -> Resource:
        return support.cluster_auth(target, cluster)

    def own_labels(self, pool: Pool) -> dict[str, str]:
        efa = {names.FABRIC_LABEL: "EFA"} if "fabric" in pool.settings else {}
        return marks.labels(pool) | efa

    def nodes(self, observed: Observed) -> int | None:
        return observed.count(LIVE_SIZE)

    def ready_nodes(self, observed: Observed) -> int | None:
        # The size is only a target, so trust it only while the group says that it is met.
        return self.nodes(observed) if observed.fields.get(LIVE_STATE, "ACTIVE") == "ACTIVE" else 0

    def render(self, generation: Generation, observed: Mapping[str, Observed]) -> list[Resource]:
        pool, target, live = generation.pool, generation.target, observed.get(generation.key)
        resources: list[Resource] = []
        needs: list[str] = []
        fields = self._fields(generation)
        if role := pool.settings.get("nodeRoleArn"):
            fields["nodeRoleArn"] = role
        else:
            resources += support.node_role(target, pool.credentials)
            fields["nodeRoleArnRef"] = {"name": resources[0].body["metadata"]["name"]}
            needs.append(resources[0].key)
        if pool.reservation or "fabric" in pool.settings:
            template = support.launch_template(generation)
            resources.append(template)
            needs.append(template.key)
            if not (version := _template_version(observed.get(template.key), live)):
                return resources
            fields["launchTemplate"] = {"name": generation.object_name, "version": version}
        else:
            fields |= {"instanceTypes": [pool.machine], "diskSize": pool.disk_size_gb}
        standing, initial = _scaling(pool, live)
        group = self.pool_resource(
            generation,
            fields | given(scalingConfig=standing),
            needs,
            managementPolicies=NO_LATE_INITIALIZATION,
            **given(initProvider=given(scalingConfig=initial)),
        )
        return [with_external_name(group, self.cloud_name(generation)), *resources]

    def _fields(self, generation: Generation) -> Json:
        pool, target = generation.pool, generation.target
        processor = "ARM_64" if pool.architecture == "arm64" else "x86_64"
        image = "NVIDIA" if pool.vendor == marks.NVIDIA else "STANDARD"
        capacity = "SPOT" if pool.spot else "ON_DEMAND"
        return {
            **target.reference("clusterName", pool.cluster.get("clusterName")),
            "region": pool.cluster["region"],
            **_subnets(pool, target),
            "amiType": f"AL2023_{processor}_{image}",
            "capacityType": "CAPACITY_BLOCK" if support.is_capacity_block(pool) else capacity,
            "labels": self.node_labels(pool),
            "taint": marks.upper_case(self.node_taints(pool)),
            **given(tags=pool.tags),
        }


def _subnets(pool: Pool, target: Target) -> Json:
    if subnets := pool.settings.get("subnets"):
        return {"subnetIds": subnets}
    labels = {names.CLUSTER_LABEL: target.name}
    if pool.zones:  # A selector cannot say "or", and too few zones is safer than too many.
        labels[names.ZONE_LABEL] = pool.zones[0]
    return {"subnetIdSelector": {"matchLabels": labels}}


def _template_version(template: Observed | None, group: Observed | None) -> str | None:
    """A number: EKS reads `$Latest` back as one, and the provider would update for ever."""
    if template and (latest := template.count(LATEST_VERSION)):
        return str(latest)
    return str(group.fields.get(VERSION_IN_USE, 1)) if group else None


def _scaling(pool: Pool, live: Observed | None) -> tuple[Json, Json]:
    """What the provider enforces, and what it only starts with.

    Older providers reset the size if `forProvider` has any part of `scalingConfig`, so an
    autoscaled group has one there only while its bounds are changing.
    """
    bounds = {"minSize": pool.min_nodes, "maxSize": max(pool.max_nodes, 1)}
    start = bounds | {"desiredSize": pool.starting_nodes}
    if not pool.autoscaled:
        return start, {}
    if live is None or (size := live.count(LIVE_SIZE)) is None:
        return {}, start
    now = (live.fields.get(LIVE_MIN, pool.min_nodes), live.fields.get(LIVE_MAX, pool.max_nodes))
    if (*now, size) == (pool.min_nodes, pool.max_nodes, pool.clamp(size)):
        return {}, start
    return bounds | {"desiredSize": pool.clamp(size)}, start


def _check_subnets(pool: Pool, order: Order, at: At) -> Iterator[Problem]:
    if order.cluster.subnets:
        if missing := sorted(set(pool.zones) - {subnet.zone for subnet in order.cluster.subnets}):
            message = f"spec.cluster.eks.subnets has no subnet in {listed(map(quoted, missing))}"
            yield at.error(Reason.ZONE_MISMATCH, message, "add one, or drop the zone")
    elif len(pool.zones) > 1:
        message = f"subnets found by label can be of one zone only, so {pool.zones[0]} is used"
        yield at.warning(Reason.ZONE_MISMATCH, message, "list spec.cluster.eks.subnets")


def _check_reservation(pool: Pool, at: At) -> Iterator[Problem]:
    if not pool.reservation:
        return
    if (region := pool.reservation["region"]) != pool.cluster["region"]:
        message, fix = f"the reservation is in {quoted(region)}", "use one in the cluster's region"
        yield (at / "reservationRef").error(Reason.RESERVATION_MISMATCH, message, fix)
    elif len(pool.zones) != 1:
        message, fix = "a reservation is in one zone", "list that zone, and no other"
        yield (at / "zones").error(Reason.RESERVATION_MISMATCH, message, fix)


def _check_fabric(pool: Pool, at: At) -> Iterator[Problem]:
    if "fabric" not in pool.settings:
        return
    if len(pool.zones) != 1:
        message = "EFA does not carry traffic between zones"
        yield at.warning(Reason.ZONE_MISMATCH, message, "list exactly one zone")
    if "securityGroupIds" not in pool.settings:
        message = "EFA needs a security group that is open to itself in both directions"
        fix = "list it, with the cluster's own group, in spec.cluster.eks.securityGroupIds"
        yield at.warning(Reason.PREREQUISITE, message, fix)
