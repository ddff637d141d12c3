"""Turn one entry of `nodePools` and its class into the Pool that is wanted."""

from collections.abc import Iterator
from dataclasses import dataclass

from function.api.cluster_source import CloudCluster
from function.api.inference_class import Provisioning
from function.api.inference_cluster import NodePool
from function.clouds import marks
from function.clouds.cloud import Cloud, Order
from function.clouds.pool import Pool
from function.compose import pool_checks
from function.compose.classes import Reviewed, forgiving
from function.compose.references import References
from function.dra.sites import Site
from function.plan import Json
from function.problems import At, Problem, Reason, Severity, errors, quoted


@dataclass(frozen=True, slots=True)
class Resolved:
    pool: Pool | None
    """None if any problem is an error."""
    problems: list[Problem]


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
    cloud: Cloud
    cluster: CloudCluster
    references: References

    def resolve(self, entry: NodePool, running: list[Pool], at: At) -> Resolved:
        reviewed, problems = find_class(entry, self.references, at)
        problems += pool_checks.check_entry(entry, at)
        problems += pool_checks.check_features(entry, self.cloud, at)
        reservation, refusals = self._reservation(entry, at)
        problems += refusals
        provisioning = reviewed.spec.provisioning if reviewed and reviewed.spec else None
        if reviewed and reviewed.spec:
            problems += self._check_provider(entry, provisioning, at)
        blocking = errors(p for p in problems if p.reason is not Reason.HARDWARE_MISMATCH)
        if blocking or not (reviewed and reviewed.site and provisioning):
            return Resolved(None, blame_class(entry, problems, at))

        order = Order(self.cluster, provisioning.block, entry, reservation)
        pool = self._pool(order, reviewed, provisioning, running)
        problems += pool_checks.check_pool(pool, order, self.cloud, reviewed, at)
        problems += self.cloud.check(pool, order, at)
        # What has been running is right, whatever a newer catalogue says of it.
        proven = any((old.recipe, old.devices) == (pool.recipe, pool.devices) for old in running)
        if proven or (reviewed.spec and reviewed.spec.hardware_check == "Warn"):
            problems = forgiving(problems)
        return Resolved(None if errors(problems) else pool, blame_class(entry, problems, at))

    def _check_provider(
        self, entry: NodePool, provisioning: Provisioning | None, at: At
    ) -> Iterator[Problem]:
        source = self.cloud.source
        if provisioning and provisioning.provider == source:
            return
        what = f"is for {provisioning.provider}" if provisioning else "has no provisioning"
        message = f"the pool {entry.name} is on {source}, and the class {entry.class_name} {what}"
        fix = f"use a class whose provisioning.provider is {source}"
        yield (at / "className").error(Reason.CLASS_MISMATCH, message, fix)

    def _reservation(self, entry: NodePool, at: At) -> tuple[Json, list[Problem]]:
        if block := entry.capacity_block:
            return self.cloud.capacity_block(self.cluster, block.capacity_reservation_id, at)
        if not entry.reservation_ref:
            return {}, []
        name, field = entry.reservation_ref.name, at / "reservationRef" / "name"
        spec, problems = self.references.reservation(name)
        if spec is None:
            message, fix = f"there is no valid CapacityReservation {quoted(name)}", "create it"
            return {}, [*problems, field.error(Reason.RESERVATION_NOT_FOUND, message, fix)]
        if spec.provider != self.cloud.source:
            message, fix = f"{name} is on {spec.provider}", f"use one on {self.cloud.source}"
            return {}, [field.error(Reason.RESERVATION_MISMATCH, message, fix)]
        return spec.identity, list(pool_checks.check_reserved_zones(entry, spec.zones, at))

    def _pool(
        self, order: Order, reviewed: Reviewed, provisioning: Provisioning, running: list[Pool]
    ) -> Pool:
        entry, block, machine = order.entry, provisioning.block, reviewed.machine
        entries = reviewed.site.entries if reviewed.site else ()
        # A catalogue that has changed its mind must not look like an edit.
        same = [old for old in running if old.machine == block.catalogue_name]
        known = same[-1] if same else machine
        vendor = ""
        if block.accelerator and reviewed.site:
            by_name = block.accelerator.type.partition("-")[0].lower()
            guess = by_name if by_name in (marks.NVIDIA, marks.AMD) else marks.OTHER_VENDOR
            vendor = vendor_of(reviewed.site, (known and known.vendor) or guess)
        declared = sum(e.spec.count for e in entries if e.dialect.fabric(e))
        least, most = pool_checks.bounds(entry)
        return Pool(
            version=1,
            cloud=self.cloud.source,
            cluster=self.cluster.identity,
            name=entry.name,
            class_name=entry.class_name,
            devices=[e.spec for e in entries],
            accelerator=block.accelerator,
            machine=block.catalogue_name,
            architecture=provisioning.architecture or (known.architecture if known else "amd64"),
            vendor=vendor,
            disk_size_gb=getattr(block, "disk_size_gb", None),
            zones=entry.zones or [],
            spot=entry.capacity_type == "Spot",
            reservation=order.reservation,
            reservation_name=entry.reservation_name,
            settings=self.cloud.settings(order),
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
