"""Which live objects are ours, how we mark them, and how to send one again unchanged."""

from function.core import names
from function.core.keys import Key, OrderKey, PoolKey, SupportKey
from function.core.objects import USAGE, Json, reference
from function.core.result import Resource
from function.core.snapshot import Observed, Snapshot

# Providers and the API server write into a managed resource's spec too. These fields are ours,
# unless they have the value that the API server gives them by default.
_OUR_FIELDS: Json = {
    "forProvider": None,
    "providerConfigRef": None,
    "writeConnectionSecretToRef": None,
    "managementPolicies": ["*"],
    "readiness": {"policy": "SuccessfulCreate"},
}


def is_ours(snapshot: Snapshot, key: Key, namespace: str) -> bool:
    """Whether this function composed an observed object. A label alone does not say so, since
    a later step may copy it: the kind and the namespace must be ones that we use, too.
    """
    observed, label = snapshot.observed[key], names.OWNER_LABELS[snapshot.kind.kind]
    if isinstance(key, PoolKey) or label not in observed.labels:
        return isinstance(key, PoolKey)
    if observed.kind.group == "resource.k8s.io":
        return True
    at_home = namespace in ("", observed.namespace) or not observed.namespace
    return at_home and (is_managed(observed) or observed.kind.group == USAGE.group)


def is_managed(observed: Observed) -> bool:
    """Whether it is of a Crossplane provider's namespaced API group."""
    return ".m." in observed.kind.group


def stamped(snapshot: Snapshot, resource: Resource) -> Json:
    """The resource's body, with the label and annotations that later reconciles read."""
    metadata = dict(resource.body["metadata"])
    metadata["labels"] = metadata.get("labels", {}) | snapshot.owner_label
    notes = {names.RENDERED_FOR: ",".join(resource.pools), names.SPEC_DIGEST: resource.immutable}
    if annotations := metadata.get("annotations", {}) | {k: v for k, v in notes.items() if v}:
        metadata["annotations"] = annotations
    return resource.body | {"metadata": metadata}


def teardown_order(snapshot: Snapshot, user: Resource, key: SupportKey, used: Json) -> Resource:
    """A Usage that makes `used` outlive `user`, since deleting an XR deletes all at once."""
    order = OrderKey(user.key, key)
    spec = {"of": reference(used), "by": reference(user.body), "replayDeletion": True}
    name, namespace = names.object_name(snapshot.name, order), user.body["metadata"]["namespace"]
    return Resource(order, USAGE.named(name, namespace, spec=spec))


def last_applied(observed: Observed) -> Json | None:
    """The fields that we last sent for anything but a pool. None if its spec cannot be read."""
    if not (spec := observed.read_spec()):
        return None
    if isinstance(fields := spec.get("forProvider"), dict):
        spec = {k: v for k, v in spec.items() if k in _OUR_FIELDS and v != _OUR_FIELDS[k]}
        if "manifest" in fields:
            spec["forProvider"] = {"manifest": fields["manifest"]}
    body = observed.kind.named(observed.name, observed.namespace, spec=spec)
    body["metadata"]["labels"] = {k: v for k, v in observed.labels.items() if _is_our_label(k)}
    if annotations := {k: v for k, v in observed.annotations.items() if k != names.KEY_ANNOTATION}:
        body["metadata"]["annotations"] = annotations
    return body


def _is_our_label(key: str) -> bool:
    return key.startswith(f"{names.DOMAIN}/") or key.endswith("/capacity-units")
