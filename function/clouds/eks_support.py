"""What an EKS node group needs beside itself: a role, a launch template, and a way in."""

import json

from function.api.cluster_source import CloudCluster, Credentials
from function.core import names
from function.core.keys import SupportKey
from function.core.objects import Json, Kind, omit_empty
from function.core.result import Resource
from function.pools.model import Generation, Pool, Target

ROLE = Kind("iam.aws.m.upbound.io/v1beta1", "Role")
ATTACHMENT = Kind("iam.aws.m.upbound.io/v1beta1", "RolePolicyAttachment")
LAUNCH_TEMPLATE = Kind("ec2.aws.m.upbound.io/v1beta1", "LaunchTemplate")
CLUSTER_AUTH = Kind("eks.aws.m.upbound.io/v1beta1", "ClusterAuth")
ROLE_KEY = SupportKey("node-role")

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
            SupportKey("node-policy", purpose),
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
    body["metadata"]["annotations"] = {names.EXTERNAL_NAME: name}
    needs = tuple(SupportKey("node-policy", purpose) for purpose in _POLICIES)
    return [Resource(ROLE_KEY, body, needs), *attachments]


def is_capacity_block(pool: Pool) -> bool:
    return pool.reservation.get("type") == "CapacityBlock"


def launch_template(generation: Generation, groups: list[str], fabric: str | None) -> Json:
    pool = generation.pool
    disk = {"deviceName": "/dev/xvda", "ebs": {"volumeSize": pool.disk_size_gb}}
    fields: Json = {
        "region": pool.cluster["region"],
        "name": generation.object_name,
        "instanceType": pool.machine,
        "blockDeviceMappings": [disk],
    }
    if fabric:
        cards = range(max(pool.fabric_devices, 1))
        fields["networkInterfaces"] = [
            _efa(card) | omit_empty(securityGroups=groups) for card in cards
        ]
    else:
        fields |= omit_empty(vpcSecurityGroupIds=groups)
    if pool.reservation:
        fields["capacityReservationSpecification"] = {
            "capacityReservationPreference": "capacity-reservations-only",
            "capacityReservationTarget": {"capacityReservationId": pool.reservation["id"]},
        }
    if is_capacity_block(pool):
        fields["instanceMarketOptions"] = {"marketType": "capacity-block"}
    return generation.target.managed(
        LAUNCH_TEMPLATE, generation.object_name, pool.credentials, fields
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
    return Resource(SupportKey("cluster-auth"), body)
