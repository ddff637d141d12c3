"""What a cluster's Kubernetes can do. A gate that is off drops fields without any error."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from function.core.problems import At, Problem, Reason, listed, quoted

FIRST_VERSION = (1, 34)
ON_BY_DEFAULT_FROM = (1, 36)
ADMISSION_POLICY = "MutatingAdmissionPolicy"
_VERSION = re.compile(r"v?([0-9])\.([0-9]{1,3})(\.[0-9]+([-+][-+.0-9A-Za-z]+)?)?")


@dataclass(frozen=True, slots=True)
class Features:
    version: tuple[int, int] | None
    gates: frozenset[str]
    at: At
    """Where the version is given, or would be."""

    @property
    def too_old(self) -> bool:
        return self.version is not None and self.version < FIRST_VERSION

    @property
    def has_defaults(self) -> bool:
        return self.version is not None and self.version >= ON_BY_DEFAULT_FROM

    def check(self, needed: Iterable[str], what: str) -> Problem | None:
        """An error if `what` would not work here, and a warning if we cannot tell."""
        if self.has_defaults or not (missing := sorted(set(needed) - self.gates)):
            return None
        needs = f"{listed(missing)} is off by default before Kubernetes 1.36, and needed by {what}"
        if self.version is None:
            fix = "set the InferenceCluster's kubernetesVersion, or check the cluster's gates"
            return self.at.warning(Reason.KUBERNETES_VERSION_UNKNOWN, needs, fix)
        fix = "upgrade, or turn the gate on and list it in spec.dra.featureGates"
        return self.at.error(Reason.FEATURE_GATE_MISSING, needs, fix)


def features_of(text: str | None, gates: Iterable[str], at: At) -> tuple[Features, list[Problem]]:
    match = _VERSION.fullmatch(text or "")
    features = Features(match and (int(match[1]), int(match[2])), frozenset(gates), at)
    if text is not None and not match:
        message = f"{quoted(text)} is not a Kubernetes version"
        return features, [at.error(Reason.INVALID_FIELD, message, 'write it like "1.36"')]
    if features.too_old:
        message = f"Kubernetes {text} does not serve resource.k8s.io/v1, so no claim could bind"
        return features, [at.error(Reason.UNSUPPORTED, message, "upgrade to 1.34 or later")]
    return features, []
