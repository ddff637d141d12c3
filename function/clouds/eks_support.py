"""What an EKS node group needs beside itself: a role, a launch template, and a way in."""

import json

from function import names
from function.api.cluster_source import CloudCluster, Credentials
from function.clouds.cloud import given, with_external_name
from function.clouds.pool import Generation, Pool, Target
from function.plan import Json, Kind, Resource

ROLE = Kind("iam.aws.m.upbound.io/v1beta1", "Role")
ATTACHMENT = Kind("iam.aws.m.upbound.io/v1beta1", "RolePolicyAttachment")
LAUNCH_TEMPLATE = Kind("ec2.aws.m.upbound.io/v1beta1", "LaunchTemplate")
CLUSTER_AUTH = Kind("eks.aws.m.upbound.io/v1beta1", "ClusterAuth")

_POLICIES = {
    "worker": "AmazonEKSWorkerNodePolicy",
    "cni": "AmazonEKS_CNI_Policy",
    "registry": "AmazonEC2ContainerRegistryReadOnly",
}
_TRUST = {
    "Version": "2012-10-17",
    "Statement": [
        {
            "Effect": "Allow",
            "Principal": {"Service": "ec2.amazonaws.com"},
            "Action": "sts:AssumeRole",
        }
    ],
}


def node_role(target: Target, credentials: Credentials) -> list[Resource]:
    """The role, then its policies, which stay attached for as long as the role exists."""
    name = names.object_name(target.name, "node-role")
    attachments = [
        Resource(
            names.support_key("node-policy", purpose),
            target.managed(
                ATTACHMENT,
                names.object_name(target.name, "node-policy", purpose),
                credentials,
                {"policyArn": f"arn:aws:iam::aws:policy/{policy}", "roleRef": {"name": name}},
            ),
        )
        for purpose, policy in _POLICIES.items()
    ]
    fields = {"assumeRolePolicy": json.dumps(_TRUST), "forceDetachPolicies": True}
    body = target.managed(ROLE, name, credentials, fields)
    role = Resource(names.support_key("node-role"), body, tuple(a.key for a in attachments))
    return [with_external_name(role, name), *attachments]


def is_capacity_block(pool: Pool) -> bool:
    return pool.reservation.get("type") == "CapacityBlock"


def launch_template(generation: Generation) -> Resource:
    pool, groups = generation.pool, generation.pool.settings.get("securityGroupIds")
    disk = {"deviceName": "/dev/xvda", "ebs": {"volumeSize": pool.disk_size_gb}}
    fields: Json = {
        "region": pool.cluster["region"],
        "name": generation.object_name,
        "instanceType": pool.machine,
        "blockDeviceMappings": [disk],
    }
    if "fabric" in pool.settings:
        cards = range(max(pool.fabric_devices, 1))
        fields["networkInterfaces"] = [_efa(card) | given(securityGroups=groups) for card in cards]
    else:
        fields |= given(vpcSecurityGroupIds=groups)
    if pool.reservation:
        fields["capacityReservationSpecification"] = {
            "capacityReservationPreference": "capacity-reservations-only",
            "capacityReservationTarget": {"capacityReservationId": pool.reservation["id"]},
        }
    if is_capacity_block(pool):
        fields["instanceMarketOptions"] = {"marketType": "capacity-block"}
    return Resource(
        names.support_key("launch-template", pool.name, generation.number),
        generation.target.managed(
            LAUNCH_TEMPLATE, generation.object_name, pool.credentials, fields
        ),
    )


def _efa(card: int) -> Json:
    """Card 0 must carry IP traffic too, and nodes fail to join if any other does."""
    kind = "efa-only" if card else "efa"
    return {"networkCardIndex": card, "deviceIndex": min(card, 1), "interfaceType": kind}


def cluster_auth(target: Target, cluster: CloudCluster) -> Resource:
    fields = {
        **target.reference("clusterName", cluster.identity.get("clusterName")),
        "region": cluster.identity["region"],
        "refreshPeriod": "10m0s",
    }
    name = names.object_name(target.name, "auth")
    body = target.managed(CLUSTER_AUTH, name, cluster.credentials, fields)
    body["spec"]["writeConnectionSecretToRef"] = {"name": names.kubeconfig_secret(target.name)}
    return Resource(names.support_key("cluster-auth"), body)
