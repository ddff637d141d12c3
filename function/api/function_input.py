"""The `input` of our pipeline step. Crossplane neither validates nor defaults it."""

import re
from typing import Any, Literal

from function.api.base import DnsLabel, Model, Rule, about
from function.plan import Kind

INPUT = Kind("gpupools.fn.crossplane.io/v1beta1", "Input")
_SECONDS = {"h": 3600, "m": 60, "s": 1}


class Input(Model):
    api_version: Literal["gpupools.fn.crossplane.io/v1beta1"] | None = None
    kind: Literal["Input"] | None = None
    metadata: dict[str, Any] | None = None
    namespace: DnsLabel = about(
        "Where managed resources go and Secrets are found.", "modelplane-system"
    )
    ttl: str = about(
        "The longest wait before an edited class reaches its clusters, such as 90s or 5m.",
        "60s",
        max_length=24,
        pattern=r"^([0-9]{1,5}[hms])+$",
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
        return sum(int(n) * _SECONDS[unit] for n, unit in re.findall(r"(\d+)(\w)", self.ttl))
