"""Reach the workload cluster: its provider configs, and the Objects and Releases that use them."""

from dataclasses import dataclass
from functools import cached_property

from function.api.cluster_source import Access, Cluster, ExistingCluster, Kubeconfig, SecretRef
from function.clouds import CLOUDS
from function.core import names
from function.core.keys import Key, ManifestKey, SupportKey
from function.core.objects import Json, Kind, identity
from function.core.result import Resource
from function.dra.dialects.charts import Chart
from function.pools.model import Target

OBJECT = Kind("kubernetes.m.crossplane.io/v1alpha1", "Object")
RELEASE = Kind("helm.m.crossplane.io/v1beta1", "Release")
CONFIG_KINDS = [Kind(kind.api_version, "ProviderConfig") for kind in (OBJECT, RELEASE)]
_CONFIG_KEYS = {
    OBJECT: SupportKey("provider-config", "kubernetes"),
    RELEASE: SupportKey("provider-config", "helm"),
}


@dataclass(frozen=True)
class Delivery:
    target: Target
    cluster: Cluster

    def kinds(self, kind: Kind) -> list[Kind]:
        """That kind, and the kinds of its supports."""
        return [kind, *(identity(support.body)[0] for support in self.supports(kind))]

    def supports(self, kind: Kind) -> list[Resource]:
        """The provider config for Objects or for Releases, then whatever writes its Secret."""
        access, namespace = self._access, self.target.namespace
        if isinstance(access, Access) and access.provider_config_ref:
            return []
        secret = access.secret_ref or SecretRef(name=names.kubeconfig_secret(self.target.name))
        spec: Json = {"credentials": _from_secret(namespace, secret.name, secret.key)}
        if login := access.identity_secret_ref:
            source = _from_secret(namespace, login.name, login.key)
            spec["identity"] = {"type": login.type, **source}
        body = Kind(kind.api_version, "ProviderConfig").named(self._config, namespace, spec=spec)
        writers = [] if access.secret_ref else self._kubeconfig_writers()
        return [
            Resource(
                _CONFIG_KEYS[kind],
                body,
                tuple(w.key for w in writers if isinstance(w.key, SupportKey)),
            ),
            *writers,
        ]

    @cached_property
    def config_ref(self) -> Json:
        if (access := self.cluster.access) and access.provider_config_ref:
            return access.provider_config_ref.as_json()
        return {"kind": "ProviderConfig", "name": self._config}

    def wrapped(self, resource: Resource) -> Resource:
        body = self._wrap(OBJECT, resource.key, {"manifest": resource.body})
        return Resource(
            resource.key, body, (_CONFIG_KEYS[OBJECT],), resource.pools, resource.immutable
        )

    def probe(self, resource: Resource) -> Resource:
        """A Ready Object is read every ten minutes, and one that is not every 30 seconds."""
        wrapped = self.wrapped(resource)
        wrapped.body["spec"]["readiness"] = {"policy": "DeriveFromCelQuery", "celQuery": "false"}
        return wrapped

    def release(self, chart: Chart, pools: tuple[str, ...]) -> Resource:
        key = ManifestKey(RELEASE.kind, chart.name)
        source = {"name": chart.name, "repository": chart.repository, "version": chart.version}
        fields = {"chart": source, "namespace": chart.namespace, "values": chart.values}
        body = self._wrap(RELEASE, key, fields)
        body["metadata"]["annotations"] = {names.EXTERNAL_NAME: chart.name}
        return Resource(key, body, (_CONFIG_KEYS[RELEASE],), pools)

    def _wrap(self, kind: Kind, key: Key, fields: Json) -> Json:
        what, _, where = key.partition("/")
        name = names.object_name(self.target.name, *reversed(where.split("/")), what)
        spec = {"forProvider": fields, "providerConfigRef": self.config_ref}
        return kind.named(name, self.target.namespace, spec=spec)

    @property
    def _config(self) -> str:
        return names.object_name(self.target.name, "access")

    @property
    def _access(self) -> Kubeconfig:
        block = self.cluster.block
        return self.cluster.access or (block if isinstance(block, ExistingCluster) else Access())

    def _kubeconfig_writers(self) -> list[Resource]:
        block = self.cluster.block
        if isinstance(block, ExistingCluster):
            return []
        writer = CLOUDS[self.cluster.source].kubeconfig_writer(self.target, block)
        return [writer] if writer else []


def _from_secret(namespace: str, name: str, key: str) -> Json:
    return {"source": "Secret", "secretRef": {"namespace": namespace, "name": name, "key": key}}
