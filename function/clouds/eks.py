"""Amazon EKS managed node groups."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from function.api.cluster_source import EksCluster
from function.api.inference_class import EksMachine
from function.api.inference_cluster import NodePool
from function.clouds import eks_support as support
from function.clouds import labels_taints, rules
from function.clouds.cloud import Cloud, CloudInput, Rendering, Report, State
from function.clouds.facts import Bounds, Facts, Feature
from function.core import names
from function.core.keys import Key, SupportKey
from function.core.objects import Json, Kind, omit_empty
from function.core.problems import At, Problem, Reason, listed, quoted
from function.core.result import Resource
from function.core.snapshot import Observed
from function.pools.model import NEW_NODES, Generation, Pool, Settings, Target

NODE_GROUP = Kind("eks.aws.m.upbound.io/v1beta1", "NodeGroup")
LIVE_SIZE, LIVE_MIN, LIVE_MAX = (
    f"status.atProvider.scalingConfig.{name}" for name in ("desiredSize", "minSize", "maxSize")
)
LIVE_STATE = "status.atProvider.status"
VERSION_IN_USE = "spec.forProvider.launchTemplate.version"
LATEST_VERSION = "status.atProvider.latestVersion"
CLUSTER_NAME = ("status.atProvider.clusterName", "spec.forProvider.clusterName")
_STATES = {"CREATING": State.CREATING, "DEGRADED": State.DEGRADED, "CREATE_FAILED": State.FAILED}

Input = CloudInput[EksCluster, EksMachine]


class EksSettings(Settings):
    node_role_arn: Annotated[str | None, NEW_NODES] = None
    subnets: Annotated[list[str], NEW_NODES] = []
    fabric: Annotated[str | None, NEW_NODES] = None
    security_group_ids: Annotated[list[str], NEW_NODES] = []
    """They are in the launch template, and a new version of that recycles every node."""


class Eks(Cloud[EksCluster, EksMachine, EksSettings]):
    settings_model = EksSettings
    facts = Facts(
        source="EKS",
        pool_kind=NODE_GROUP,
        machine_model=EksMachine,
        features=frozenset(Feature) - {Feature.INFINIBAND, Feature.AUTOSCALER},
        cluster_field="clusterName",
        bounds=Bounds.SENT_WITH_SIZE,
        relabels_nodes=True,
        node_label="eks.amazonaws.com/nodegroup",
        watched=(LIVE_SIZE, LIVE_MIN, LIVE_MAX, LIVE_STATE, VERSION_IN_USE, *CLUSTER_NAME),
        supports={
            support.ROLE: (),
            support.ATTACHMENT: (),
            support.LAUNCH_TEMPLATE: (LATEST_VERSION,),
            support.CLUSTER_AUTH: (),
        },
    )

    def settings(self, given: Input) -> EksSettings:
        cluster, zones, efa = given.cluster, given.entry.zones, given.fabric.type == "EFA"
        subnets = {s.id for s in cluster.subnets or () if not zones or s.zone in zones}
        groups = cluster.security_group_ids if efa or given.reservation else None
        return EksSettings(
            node_role_arn=cluster.node_role_arn,
            subnets=sorted(subnets),
            fabric="EFA" if efa else None,
            security_group_ids=groups or [],
        )

    def check(self, pool: Pool, given: Input, at: At) -> Iterator[Problem]:
        region = pool.cluster["region"]
        yield from rules.zones_in_region(pool, region, f"{region}a", at)
        yield from _check_subnets(pool, given, at / "zones")
        yield from _check_reservation(pool, at)
        yield from _check_fabric(pool, self.settings_of(pool), at / "fabric")
        if pool.vendor == labels_taints.AMD:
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

    def support_kinds(self, cluster: EksCluster, entries: Sequence[NodePool]) -> list[Kind]:
        templated = any(e.reservation_ref or e.capacity_block or e.fabric for e in entries)
        role = [] if cluster.node_role_arn else [support.ROLE, support.ATTACHMENT]
        return role + [support.LAUNCH_TEMPLATE] * templated

    def kubeconfig_writer(self, target: Target, cluster: EksCluster) -> Resource:
        return support.cluster_auth(target, cluster)

    def own_labels(self, pool: Pool) -> dict[str, str]:
        return {names.FABRIC_LABEL: "EFA"} if self.settings_of(pool).fabric else {}

    def report(self, observed: Observed) -> Report:
        size, least, most = map(observed.count, (LIVE_SIZE, LIVE_MIN, LIVE_MAX))
        state = _STATES.get(word := observed.text(LIVE_STATE), State.UNREMARKABLE)
        return Report(
            size,
            bounds=None if least is None or most is None else (least, most),
            state=state,
            fault=f"the node group is {word}" if state in (State.DEGRADED, State.FAILED) else "",
            cluster={"clusterName": observed.text(*CLUSTER_NAME)},
        )

    def render(self, generation: Generation, observed: Mapping[Key, Observed]) -> Rendering:
        pool, settings = generation.pool, self.settings_of(generation.pool)
        fields = self._fields(generation)
        supports: list[Resource] = []
        needs: list[SupportKey] = []
        if settings.node_role_arn:
            fields["nodeRoleArn"] = settings.node_role_arn
        else:
            supports += support.node_role(generation.target, pool.credentials)
            fields["nodeRoleArnRef"] = {"name": supports[0].body["metadata"]["name"]}
            needs.append(support.ROLE_KEY)
        if pool.reservation or settings.fabric:
            needs.append(key := SupportKey("launch-template", pool.id, generation.number))
            body = support.launch_template(generation, settings.security_group_ids, settings.fabric)
            supports.append(Resource(key, body))
            if not (version := _template_version(observed.get(key), observed.get(generation.key))):
                return Rendering(None, supports=supports)
            fields["launchTemplate"] = {"name": generation.object_name, "version": version}
        else:
            fields |= {"instanceTypes": [pool.machine], "diskSize": pool.disk_size_gb}
        # Older providers reset the size if forProvider has any part of scalingConfig. So an
        # autoscaled group has one there only while its bounds are changing.
        if pool.enforced_size is not None:
            fields |= _scaling(pool, pool.enforced_size)
        initial = _scaling(pool, pool.starting_nodes) if pool.autoscaled else {}
        return Rendering(fields, initial, supports, tuple(needs))

    def _fields(self, generation: Generation) -> Json:
        pool, target = generation.pool, generation.target
        processor = "ARM_64" if pool.architecture == "arm64" else "x86_64"
        image = "NVIDIA" if pool.vendor == labels_taints.NVIDIA else "STANDARD"
        capacity = "SPOT" if pool.spot else "ON_DEMAND"
        return {
            **target.reference("clusterName", pool.cluster.get("clusterName")),
            "region": pool.cluster["region"],
            **_subnets(pool, self.settings_of(pool).subnets, target),
            "amiType": f"AL2023_{processor}_{image}",
            "capacityType": "CAPACITY_BLOCK" if support.is_capacity_block(pool) else capacity,
            "labels": self.node_labels(pool),
            "taint": labels_taints.upper_case(self.node_taints(pool)),
            **omit_empty(tags=pool.tags),
        }


def _subnets(pool: Pool, subnets: list[str], target: Target) -> Json:
    if subnets:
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


def _scaling(pool: Pool, size: int) -> Json:
    least, most = pool.bounds
    return {"scalingConfig": {"minSize": least, "maxSize": max(most, 1), "desiredSize": size}}


def _check_subnets(pool: Pool, given: Input, at: At) -> Iterator[Problem]:
    if given.cluster.subnets:
        if missing := sorted(set(pool.zones) - {subnet.zone for subnet in given.cluster.subnets}):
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


def _check_fabric(pool: Pool, settings: EksSettings, at: At) -> Iterator[Problem]:
    if not settings.fabric:
        return
    if len(pool.zones) != 1:
        message = "EFA does not carry traffic between zones"
        yield at.warning(Reason.ZONE_MISMATCH, message, "list exactly one zone")
    if not settings.security_group_ids:
        message = "EFA needs a security group that is open to itself in both directions"
        fix = "list it, with the cluster's own group, in spec.cluster.eks.securityGroupIds"
        yield at.warning(Reason.PREREQUISITE, message, fix)
