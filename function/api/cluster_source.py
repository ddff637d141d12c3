"""`spec.cluster`: which cluster the pools join, and how to reach it."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from function.api.base import CLOUDS, AsSet, CloudId, Model, Name, Rule, about, needs_block

ConfigKind = Literal["ProviderConfig", "ClusterProviderConfig"]
Source = Literal["GKE", "EKS", "AKS", "Nebius", "Vultr", "Civo", "Existing"]
Region = Annotated[str, Field(min_length=1, max_length=32)]

_FOUND_BY_LABEL = "By default, the cluster resource labelled modelplane.ai/cluster=<XR name>."


class Credentials(Model):
    type: ConfigKind = about("The kind of config.", "ClusterProviderConfig")
    name: Name = about("Its name.", "default")


class SecretRef(Model):
    name: Name = about("A Secret in the function's namespace.")
    key: Name = about("The key that holds the kubeconfig.", "kubeconfig")


class IdentitySecretRef(Model):
    name: Name = about("A Secret in the function's namespace.")
    key: Name = about("The key that holds the credential.", "private_key")
    type: Literal[
        "GoogleApplicationCredentials",
        "AWSWebIdentityCredentials",
        "NebiusServiceAccountCredentials",
        "AzureServicePrincipalCredentials",
        "AzureWorkloadIdentityCredentials",
    ] = about("What kind of credential it is.", "GoogleApplicationCredentials")


class ProviderConfigRef(Model):
    kind: ConfigKind = about("The kind of config.", "ClusterProviderConfig")
    name: Name = about("Its name, for provider-kubernetes and for provider-helm.")


class Kubeconfig(Model):
    secret_ref: SecretRef | None = about("The cluster's kubeconfig.", None)
    identity_secret_ref: IdentitySecretRef | None = about(
        "A cloud credential, for a kubeconfig that holds none.", None
    )


class Access(Kubeconfig):
    provider_config_ref: ProviderConfigRef | None = about("A config that exists already.", None)

    rules = (
        Rule(
            "!has(self.providerConfigRef) || !(has(self.secretRef) || has(self.identitySecretRef))",
            lambda a: not (a.provider_config_ref and (a.secret_ref or a.identity_secret_ref)),
            "providerConfigRef",
            "access is either a providerConfigRef or Secrets",
            "remove one of them",
        ),
    )


class Versioned(Model):
    kubernetes_version: str | None = about(
        "The cluster's version, which decides what DRA can do there. No pool is given it.", None
    )


class Cache(Model):
    storage_class_name: Name | None = about("No effect.", None)


class ExistingCluster(Kubeconfig, Versioned):
    cache: Cache | None = about("For Modelplane's serving stack. No effect.", None)


class CloudCluster(Versioned):
    credentials: Credentials = about("The cloud provider's config.", Credentials())

    identity_fields: ClassVar[tuple[str, ...]] = ()

    @property
    def identity(self) -> dict[str, str]:
        """What says which cluster this is. Once set, none of it may change."""
        given = self.as_json()
        return {name: given[name] for name in self.identity_fields if name in given}


class GkeCluster(CloudCluster):
    region: Region = about("The cluster's region or, for a zonal cluster, its zone.")
    cluster_name: Name | None = about(_FOUND_BY_LABEL, None)
    project: Name | None = about("By default, the provider config's.", None)
    service_account: Name | None = about("The nodes' service account.", None)

    identity_fields = ("region", "clusterName", "project")


class Subnet(Model):
    id: Name = about("Such as subnet-0a1b2c.")
    zone: Region = about("Its availability zone.")


class EksCluster(CloudCluster):
    region: Region = about("The cluster's region.")
    cluster_name: Name | None = about(_FOUND_BY_LABEL, None)
    node_role_arn: CloudId | None = about("By default, a role is composed.", None)
    security_group_ids: Annotated[list[Name], AsSet] | None = about(
        "For pools with a launch template. Include the cluster's own group.", None, max_length=16
    )
    subnets: list[Subnet] | None = about(
        "By default, Subnets are found by label, as the cluster is.",
        None,
        min_length=1,
        max_length=64,
    )

    identity_fields = ("region", "clusterName")


class AksCluster(CloudCluster):
    location: Region = about("The cluster's region.")
    cluster_id: CloudId | None = about(_FOUND_BY_LABEL, None)
    subnet_id: CloudId | None = about("The nodes' subnet, if the cluster has its own VNet.", None)

    identity_fields = ("location", "clusterId")


class NebiusCluster(CloudCluster):
    cluster_id: CloudId | None = about(_FOUND_BY_LABEL, None)

    identity_fields = ("clusterId",)


class RegionalCluster(CloudCluster):
    region: Region = about("The cluster's region.")
    cluster_id: CloudId | None = about(_FOUND_BY_LABEL, None)

    identity_fields = ("region", "clusterId")


class Cluster(Model):
    source: Source = about("The cloud, or Existing for nodes that you provide.")
    gke: GkeCluster | None = about("The cluster on GKE.", None)
    eks: EksCluster | None = about("The cluster on EKS.", None)
    aks: AksCluster | None = about("The cluster on AKS.", None)
    nebius: NebiusCluster | None = about("The cluster on Nebius.", None)
    vultr: RegionalCluster | None = about("The cluster on Vultr.", None)
    civo: RegionalCluster | None = about("The cluster on Civo.", None)
    existing: ExistingCluster | None = about("A cluster whose nodes you provide.", None)
    access: Access | None = about(
        "How to reach the cluster's API. By default, the Secret <XR name>-kubeconfig.", None
    )

    rules = (
        *(needs_block("source", cloud) for cloud in CLOUDS),
        Rule(
            "self.source != 'Existing' || "
            "has(self.access) != (has(self.existing) && has(self.existing.secretRef))",
            lambda c: (
                c.source != "Existing"
                or (c.access is not None) != bool(c.existing and c.existing.secret_ref)
            ),
            "existing.secretRef",
            "an Existing cluster is reached through either existing.secretRef or access",
            "give exactly one of them",
        ),
    )
    transitions: ClassVar = {"self.source == oldSelf.source": "source is immutable"}

    @property
    def block(self) -> CloudCluster | ExistingCluster:
        return getattr(self, self.source.lower()) or ExistingCluster()
