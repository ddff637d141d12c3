"""Names, labels and annotations. Users' clusters store all of these: none may ever change."""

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
ORPHANED = f"{DOMAIN}/orphaned"
EXTERNAL_NAME = "crossplane.io/external-name"
POLL_INTERVAL = "crossplane.io/poll-interval"
KEY_ANNOTATION = "crossplane.io/composition-resource-name"

# On nodes, and on the managed resources that a pool finds its cluster by.
POOL_LABEL = f"{DOMAIN}/pool"
GPU_LABEL = f"{DOMAIN}/gpu"
CPU_LABEL = f"{DOMAIN}/cpu"
FABRIC_LABEL = f"{DOMAIN}/fabric"
CLUSTER_LABEL = f"{DOMAIN}/cluster"
ZONE_LABEL = f"{DOMAIN}/zone"

_NOT_IN_A_NAME = re.compile("[^a-z0-9]+")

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


def kubeconfig_secret(cluster: str) -> str:
    return f"{cluster}-kubeconfig"
