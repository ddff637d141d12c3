"""Keys, names and labels. Users' clusters store all of these: none may ever change."""

import base64
import hashlib
import json
import re

DOMAIN = "modelplane.ai"

# On composed resources. Crossplane strips its own label before it deletes, so we need ours.
OWNER_LABELS = {
    "InferenceClass": f"{DOMAIN}/inference-class",
    "InferenceCluster": f"{DOMAIN}/inference-cluster",
}
GENERATION_LABEL = f"{DOMAIN}/generation"
RECORD = f"{DOMAIN}/record"
RENDERED_FOR = f"{DOMAIN}/pools"
SPEC_DIGEST = f"{DOMAIN}/spec-digest"
EXTERNAL_NAME = "crossplane.io/external-name"
KEY_ANNOTATION = "crossplane.io/composition-resource-name"

# On nodes, and on the managed resources that a pool finds its cluster by.
POOL_LABEL = f"{DOMAIN}/pool"
GPU_LABEL = f"{DOMAIN}/gpu"
CPU_LABEL = f"{DOMAIN}/cpu"
FABRIC_LABEL = f"{DOMAIN}/fabric"
CLUSTER_LABEL = f"{DOMAIN}/cluster"
ZONE_LABEL = f"{DOMAIN}/zone"

_POOL_KEY = re.compile(r"pool/([a-z0-9-]+)/([1-9][0-9]{0,8})")
_NOT_IN_A_NAME = re.compile("[^a-z0-9]+")
_SUPPORT = "support/"
_ORDERING = "order/"

canonical_json = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(*parts: object) -> str:
    return hashlib.sha256(canonical_json(parts).encode()).hexdigest()[:10]


def short_digest(*parts: object) -> str:
    """Six characters, for clouds that allow few: so more than sixteen values in each."""
    return base64.b32encode(bytes.fromhex(digest(*parts))).decode().lower()[:6]


def slug(text: str, limit: int) -> str:
    return _NOT_IN_A_NAME.sub("-", text.lower())[:limit].strip("-")


def object_name(*parts: object) -> str:
    """Readable, at most 63 characters, and distinct for ("a-b", "c") and ("a", "b-c")."""
    return f"{slug('-'.join(map(str, parts)), 52)}-{digest(*parts)}"


def pool_key(pool: str, generation: int) -> str:
    return f"pool/{pool}/{generation}"


def parse_pool_key(key: str) -> tuple[str, int] | None:
    match = key.startswith("pool/") and _POOL_KEY.fullmatch(key)
    return (match[1], int(match[2])) if match else None


def support_key(*parts: object) -> str:
    """For what exists only so that something else can: it is the last to be released."""
    return _SUPPORT + "/".join(map(str, parts))


def is_support(key: str) -> bool:
    return key.startswith(_SUPPORT)


def ordering_key(user: str, used: str) -> str:
    return f"{_ORDERING}{user}@{used.removeprefix(_SUPPORT)}"


def ordered_user(key: str) -> str | None:
    """The key whose teardown this one orders, if it is an ordering key."""
    return key.removeprefix(_ORDERING).partition("@")[0] if key.startswith(_ORDERING) else None


def manifest_key(kind: str, name: str, namespace: str = "") -> str:
    return "/".join(filter(None, (kind.lower(), namespace, name)))


def kubeconfig_secret(cluster: str) -> str:
    return f"{cluster}-kubeconfig"
