"""Turn one entry of `nodePools` and its class into the Pool that is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass

from function.api.cluster_source import CloudCluster
from function.api.inference_class import Machine, Provisioning
from function.api.inference_cluster import NodePool
from function.clouds import labels_taints
from function.clouds.cloud import AnyCloud, CloudInput
from function.clouds.facts import Feature
from function.core.objects import Json
from function.core.problems import At, Problem, Reason, Severity, errors, quoted
from function.dra.sites import Site
from function.hardware.checks import misspelling_of
from function.pools import checks
from function.pools.changes import differences
from function.pools.classes import Reviewed, forgiving
from function.pools.model import Pool
from function.pools.observe import History
from function.pools.references import References


@dataclass(frozen=True, slots=True)
class Resolved:
    pool: Pool | None
    """None if any problem is an error."""
    problems: list[Problem]
    misspelt_machine: str = ""
    """The known machine that the class's looks like a misspelling of, if any."""


def find_class(
    entry: NodePool, references: References, at: At
) -> tuple[Reviewed | None, list[Problem]]:
    if reviewed := references.inference_class(entry.class_name):
        return reviewed, [p for p in reviewed.problems if p.severity is not Severity.NOTICE]
    message = f"there is no InferenceClass {quoted(entry.class_name)}"
    fix = "create it, or correct the name; a running pool is held as it is until then"
    return None, [(at / "className").error(Reason.CLASS_NOT_FOUND, message, fix)]


def blame_class(entry: NodePool, problems: list[Problem], at: At) -> list[Problem]:
    """Say on the pool that its class is why it is withheld."""
    if not any(p.object.startswith("InferenceClass/") for p in errors(problems)):
        return problems
    message, fix = f"the class {entry.class_name} has errors", "mend those"
    return [*problems, (at / "className").error(Reason.CLASS_INVALID, message, fix)]


def vendor_of(site: Site, fallback: str) -> str:
    return next((entry.card.vendor for entry in site.claimed if entry.card.vendor), fallback)


@dataclass(frozen=True, slots=True)
class Resolver:
    cloud: AnyCloud
    cluster: CloudCluster
    references: References

    def resolve(self, entry: NodePool, history: History, at: At) -> Resolved:
        running = [generation.pool for generation in history.live]
        reviewed, problems = find_class(entry, self.references, at)
        problems += checks.check_entry(entry, at)
        problems += checks.check_features(entry, self.cloud, at)
        reservation, refusals = self._reservation(entry, at)
        problems += refusals
        provisioning = reviewed.spec.provisioning if reviewed and reviewed.spec else None
        if reviewed and reviewed.spec:
            problems += self._check_provider(entry, provisioning, at)
        blocking = errors(p for p in problems if p.reason is not Reason.HARDWARE_MISMATCH)
        if blocking or not (reviewed and reviewed.site and provisioning):
            return Resolved(None, blame_class(entry, problems, at))

        given = CloudInput(self.cluster, provisioning.block, entry, reservation)
        pool = self._pool(given, reviewed, provisioning, history)
        problems += checks.check_pool(pool, given.fabric.type, self.cloud, reviewed, at)
        problems += self.cloud.check(pool, given, at)
        # What has been running is right, whatever a newer catalogue says of it.
        proven = any(
            old.devices == pool.devices and not differences(self.cloud, old, pool)
            for old in running
        )
        if proven or (reviewed.spec and reviewed.spec.hardware_check == "Warn"):
            problems = forgiving(problems)
        meant = "" if reviewed.machine else misspelling_of(pool.cloud, pool.machine)
        return Resolved(None if errors(problems) else pool, blame_class(entry, problems, at), meant)

    def _check_provider(
        self, entry: NodePool, provisioning: Provisioning | None, at: At
    ) -> Iterator[Problem]:
        source = self.cloud.facts.source
        if provisioning and provisioning.provider == source:
            return
        what = f"is for {provisioning.provider}" if provisioning else "has no provisioning"
        message = f"the pool {entry.name} is on {source}, and the class {entry.class_name} {what}"
        fix = f"use a class whose provisioning.provider is {source}"
        yield (at / "className").error(Reason.CLASS_MISMATCH, message, fix)

    def _reservation(self, entry: NodePool, at: At) -> tuple[Json, list[Problem]]:
        if block := entry.capacity_block:
            offered = Feature.CAPACITY_BLOCKS in self.cloud.facts.features
            return block.as_reservation(self.cluster) if offered else {}, []
        if not entry.reservation_ref:
            return {}, []
        name, field = entry.reservation_ref.name, at / "reservationRef" / "name"
        spec, problems = self.references.reservation(name)
        if spec is None:
            message, fix = f"there is no valid CapacityReservation {quoted(name)}", "create it"
            return {}, [*problems, field.error(Reason.RESERVATION_NOT_FOUND, message, fix)]
        if spec.provider != self.cloud.facts.source:
            message, fix = f"{name} is on {spec.provider}", f"use one on {self.cloud.facts.source}"
            return {}, [field.error(Reason.RESERVATION_MISMATCH, message, fix)]
        return spec.identity, list(checks.check_reserved_zones(entry, spec.zones, at))

    def _pool(
        self,
        given: CloudInput[CloudCluster, Machine],
        reviewed: Reviewed,
        provisioning: Provisioning,
        history: History,
    ) -> Pool:
        entry, block, machine = given.entry, provisioning.block, reviewed.machine
        entries = reviewed.site.entries if reviewed.site else ()
        # A catalogue that has changed its mind must not look like an edit.
        same = [g.pool for g in history.live if g.pool.machine == block.catalogue_name]
        known = same[-1] if same else machine
        vendor = ""
        if block.accelerator and reviewed.site:
            by_name = block.accelerator.type.partition("-")[0].lower()
            guess = (
                by_name
                if by_name in (labels_taints.NVIDIA, labels_taints.AMD)
                else labels_taints.OTHER_VENDOR
            )
            vendor = vendor_of(reviewed.site, (known and known.vendor) or guess)
        declared = sum(e.spec.count for e in entries if e.dialect.fabric(e))
        least, most = checks.bounds(entry)
        return Pool(
            id=history.id,
            original_name=entry.name,
            cloud=self.cloud.facts.source,
            cluster=self.cluster.identity,
            name=entry.name,
            previous_name=entry.previous_name,
            class_name=entry.class_name,
            devices=[e.spec for e in entries],
            accelerator=block.accelerator,
            machine=block.catalogue_name,
            architecture=provisioning.architecture or (known.architecture if known else "amd64"),
            vendor=vendor,
            disk_size_gb=getattr(block, "disk_size_gb", None),
            zones=entry.zones or [],
            spot=entry.capacity_type == "Spot",
            reservation=given.reservation,
            reservation_name=entry.reservation_name,
            settings=self.cloud.settings(given).model_dump(by_alias=True, exclude_defaults=True),
            credentials=self.cluster.credentials,
            node_count=entry.node_count,
            min_nodes=least,
            max_nodes=most,
            autoscaled=entry.max_node_count is not None,
            labels=entry.labels or {},
            taints=entry.taints or [],
            tags=entry.tags or {},
            fabric_devices=(machine and machine.fabric_devices) or declared,
        )
