"""The probe: a DaemonSet that counts one generation's nodes, where the provider cannot.

Its pods do nothing. Kubernetes runs one on each node that has the cloud's own label for the pool,
and reports how many are Ready.
"""

from dataclasses import dataclass

from function.clouds.cloud import AnyCloud
from function.clouds.facts import CLOUD_ID
from function.core import names
from function.core.objects import Json, Kind
from function.core.snapshot import Observed
from function.pools.model import Generation, Pool

DAEMON_SET = Kind("apps/v1", "DaemonSet")
NAMESPACE = "kube-system"
COUNTS = tuple(
    f"status.atProvider.manifest.status.{name}"
    for name in ("observedGeneration", "desiredNumberScheduled", "numberReady")
)


@dataclass(frozen=True, slots=True)
class Count:
    """Nodes that really exist."""

    ready: int
    registered: int
    """Those that have joined the cluster, Ready or not."""


def count_from(probe: Observed | None) -> Count | None:
    """None unless the probe has answered and is still being read: a failing one is stale."""
    if probe is None or probe.terminating or probe.health.failure:
        return None
    seen, registered, ready = (probe.count(path) or 0 for path in COUNTS)
    # A DaemonSet that its controller has not seen yet says zero too.
    return Count(ready, max(ready, registered)) if seen or registered or ready else None


def is_needed(cloud: AnyCloud, pool: Pool) -> bool:
    return bool(pool.role or pool.unproven) and not cloud.facts.counts_ready_nodes


def manifest(cloud: AnyCloud, generation: Generation, live: Observed, image: str) -> Json | None:
    """None while the label's value is not known, on a cloud that labels nodes by the pool's id."""
    value = cloud.cloud_name(generation)
    if cloud.facts.node_label_is_id and not (value := cloud_id(live)):
        return None
    name = f"gpupools-probe-{names.digest(generation.target.name, generation.key)}"
    labels = {"app.kubernetes.io/name": "gpupools-probe", "app.kubernetes.io/instance": name}
    container = {
        "name": "probe",
        "image": image,
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    pod = {
        "nodeSelector": {cloud.facts.node_label: value},
        "tolerations": [
            {"key": key, "operator": "Exists"}
            for key in sorted({taint.key for taint in cloud.node_taints(generation.pool)})
        ],
        "containers": [container],
        "automountServiceAccountToken": False,
        "terminationGracePeriodSeconds": 0,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": 65535,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
    }
    template = {"metadata": {"labels": labels}, "spec": pod}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    return DAEMON_SET.named(name, NAMESPACE, spec=spec)


def cloud_id(live: Observed) -> str:
    """The id that the cloud chose. The annotation that we copy it to outlasts a lost status."""
    return live.text(CLOUD_ID) or live.annotations.get(names.EXTERNAL_NAME, "")
