"""Kubernetes objects as plain JSON, and what identifies one."""

from typing import Any, NamedTuple

Json = dict[str, Any]


class Kind(NamedTuple):
    api_version: str
    kind: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def named(self, name: str, namespace: str = "", **body: Any) -> Json:
        """A manifest of this kind."""
        metadata = {"name": name, "namespace": namespace} if namespace else {"name": name}
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, **body}


USAGE = Kind("protection.crossplane.io/v1beta1", "Usage")
CLUSTER_USAGE = Kind(USAGE.api_version, "ClusterUsage")


def identity(manifest: Json) -> tuple[Kind, str, str]:
    """The kind, name and namespace of a manifest of ours."""
    metadata = manifest["metadata"]
    kind = Kind(manifest["apiVersion"], manifest["kind"])
    return kind, metadata["name"], metadata.get("namespace", "")


def reference(manifest: Json) -> Json:
    """How a Usage names an object."""
    name = {"name": manifest["metadata"]["name"]}
    return {"apiVersion": manifest["apiVersion"], "kind": manifest["kind"], "resourceRef": name}


def omit_empty(**fields: Any) -> Json:
    """The fields that have a value. An empty one would still be a change to some providers."""
    return {name: value for name, value in fields.items() if value}
