"""Where devices are, and the pod fields that get a pod there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from function.api.devices import DeviceSpec
from function.api.inference_cluster import Taint
from function.core import names
from function.core.objects import Json
from function.core.problems import At
from function.dra.dialects import dialect_of
from function.dra.dialects.dialect import Entry
from function.hardware.catalogue import MachineType


@dataclass(frozen=True, slots=True)
class Site:
    """Nodes that are all alike: one generation of a pool, or a class with no pool."""

    class_name: str
    entries: tuple[Entry, ...]
    pool: str = ""
    taints: Sequence[Taint] = ()
    labels: Mapping[str, str] = field(default_factory=dict)

    @property
    def pool_label(self) -> str:
        """The value of `modelplane.ai/pool`. Some clouds' nodes keep it through a rename."""
        return self.labels.get(names.POOL_LABEL, self.pool)

    @property
    def claimed(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.spec.claimed]


def entries_of(
    class_name: str, devices: Iterable[DeviceSpec], machine: MachineType | None
) -> tuple[Entry, ...]:
    at = At(f"InferenceClass/{class_name}", "spec.devices")
    return tuple(Entry(spec, dialect_of(spec.driver), machine, at[spec.name]) for spec in devices)


def pools_of(sites: Iterable[Site]) -> tuple[str, ...]:
    return tuple(sorted({site.pool for site in sites} - {""}))


def pool_labels_of(sites: Iterable[Site]) -> tuple[str, ...]:
    return tuple(sorted({site.pool_label for site in sites} - {""}))


def tolerations(sites: Iterable[Site]) -> list[Json]:
    """By key, since a cloud may choose the value, and AKS refuses a toleration with no key."""
    taints = sorted({(taint.key, taint.effect) for site in sites for taint in site.taints})
    return [{"key": key, "operator": "Exists", "effect": effect} for key, effect in taints]


def affinity(sites: Iterable[Site]) -> Json:
    in_pools = {"key": names.POOL_LABEL, "operator": "In", "values": list(pool_labels_of(sites))}
    terms = {"nodeSelectorTerms": [{"matchExpressions": [in_pools]}]}
    return {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}


def pod_fields(sites: Sequence[Site], node_labels: Mapping[str, str]) -> Json:
    pools = pool_labels_of(sites)
    fields = {
        "nodeSelector": {
            **node_labels,
            **({names.POOL_LABEL: pools[0]} if len(pools) == 1 else {}),
        },
        "affinity": affinity(sites) if len(pools) > 1 else None,
        "tolerations": tolerations(sites),
    }
    return {name: value for name, value in fields.items() if value}
