"""The `input` of our pipeline step. Crossplane neither validates nor defaults it."""

from typing import Any, Literal

from function.api.base import DeletionPolicy, DnsLabel, Duration, Model, Rule, about, seconds
from function.core.objects import Kind

INPUT = Kind("gpupools.fn.crossplane.io/v1beta1", "Input")


class Input(Model):
    api_version: Literal["gpupools.fn.crossplane.io/v1beta1"] | None = None
    kind: Literal["Input"] | None = None
    metadata: dict[str, Any] | None = None
    namespace: DnsLabel = about(
        "Where managed resources go and Secrets are found.", "modelplane-system"
    )
    ttl: Duration = about(
        "The longest wait before an edited class reaches its clusters, such as 90s or 5m.", "60s"
    )
    deletion_policy: DeletionPolicy | None = about(
        "The deletion policy of every cluster that sets none of its own.", None
    )
    probe_image: str = about(
        "The image of the pods that count a pool's nodes. It only has to keep running.",
        "registry.k8s.io/pause:3.10",
        max_length=512,
        pattern=r"^[-A-Za-z0-9_./:@]+$",
    )

    rules = (
        Rule(
            "duration(self.ttl) > duration('0s')",
            lambda given: given.ttl_seconds > 0,
            "ttl",
            "with a ttl of zero an edited class would not be noticed",
            "use 1s or more",
        ),
    )

    @property
    def ttl_seconds(self) -> int:
        return seconds(self.ttl)
