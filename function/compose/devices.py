"""Everything that a cluster's workloads are given: DeviceClasses, claims, policies and drivers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from function.api.devices import ClaimSpec
from function.api.inference_cluster import ClusterSpec
from function.api.status import ChartStatus, ClaimStatus, DriverStatus
from function.compose import manifests
from function.compose.delivery import RELEASE, Delivery
from function.core.keys import Key, ManifestKey
from function.core.problems import At, Problem, Reason, errors, listed
from function.core.result import Resource
from function.dra import by_name
from function.dra.claims import Proof, Prover
from function.dra.drivers import QUOTA, Driver, drivers_for, priority_quota
from function.dra.features import ADMISSION_POLICY, Features
from function.dra.matching import Budget
from function.dra.objects import DEVICE_CLASS, SHARED_CLAIM, TEMPLATE
from function.dra.publication import Publication
from function.dra.sites import Site, pod_fields, pools_of


@dataclass
class Devices:
    """Built up by the methods below: the offers first, and the rest in any order."""

    spec: ClusterSpec
    at: At
    sites: Sequence[Site]
    features: Features
    publication: Publication
    delivery: Delivery
    resources: list[Resource] = field(default_factory=list)
    complete: set[str] = field(default_factory=set)
    """The categories of key of which every wanted one has been rendered."""
    in_error: set[tuple[str, str]] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    device_class_names: list[str] = field(default_factory=list)
    claims: list[ClaimStatus] = field(default_factory=list)
    drivers: list[DriverStatus] = field(default_factory=list)

    def add_offers(self) -> None:
        listings = self.publication.listings
        self._deliver(list(manifests.of_listings(listings, self.spec.dra.namespaces)))
        self.in_error |= manifests.names_in(self.publication.withheld)
        self.problems += self.publication.problems
        self.device_class_names = manifests.device_class_names(listings)
        self.complete.add(DEVICE_CLASS.kind.lower())

    def add_claims(self, pools: set[str], broken: frozenset[str], budget: Budget) -> None:
        withheld = frozenset(listing.offer.name for listing in self.publication.withheld)
        prover = Prover(self.features, withheld, budget)
        generated = manifests.names_in(self.publication.listings + self.publication.withheld)
        statuses = {name: ClaimStatus(name=name, pools=[]) for name in broken}
        failed = set(broken)
        for spec in self.spec.claims or ():
            proof = self._prove(spec, prover, pools, generated)
            self.problems += proof.problems
            status = statuses[spec.name] = ClaimStatus(
                name=spec.name, pools=[*pools_of(proof.sites)]
            )
            if not (claim := proof.claim):
                failed.add(spec.name)
                continue
            namespaces = spec.namespaces or self.spec.dra.namespaces
            self._deliver(list(manifests.of_claim(claim, namespaces, pools_of(proof.sites))))
            pod = pod_fields(proof.sites, proof.node_labels) | {
                "resourceClaims": [claim.pod_entry()]
            }
            statuses[spec.name] = status.model_copy(update={"kind": claim.kind.kind, "pod": pod})
        self.in_error |= {
            (k.kind.lower(), name) for k in (TEMPLATE, SHARED_CLAIM) for name in failed
        }
        self.claims = [statuses[name] for name in sorted(statuses)]
        self.complete |= {kind.kind.lower() for kind in (TEMPLATE, SHARED_CLAIM)}

    def _prove(
        self, spec: ClaimSpec, prover: Prover, pools: set[str], generated: set[tuple[str, str]]
    ) -> Proof:
        at = (self.at / "claims")[spec.name]
        if ((SHARED_CLAIM if spec.shared else TEMPLATE).kind.lower(), spec.name) in generated:
            message, fix = "a class makes an object of this name", "rename the claim"
            return Proof([(at / "name").error(Reason.NAME_COLLISION, message, fix)])
        if spec.pool and spec.pool not in pools:
            message, fix = f"there is no pool {spec.pool}", f"use one of {listed(sorted(pools))}"
            return Proof([(at / "pool").error(Reason.INVALID_FIELD, message, fix)])
        if self.features.too_old:
            return Proof([])
        return prover.prove(spec, at, [s for s in self.sites if spec.pool in (None, s.pool)])

    def add_policies(self) -> None:
        self.complete |= {kind.lower() for kind in by_name.KINDS}
        if not self.spec.dra.request_by_name:
            return
        at = self.at / "dra" / "requestByName"
        listings, problems = by_name.served(self.publication.listings, at)
        if listings:
            problems += filter(None, [self.features.check([ADMISSION_POLICY], "requestByName")])
        policies = by_name.policies(listings, self.spec.dra.namespaces, self.features)
        if policies is None:
            message = "there are too many DeviceClasses for an admission policy to list"
            problems.append(at.error(Reason.LIMIT_EXCEEDED, message, "offer fewer"))
        self.problems += problems
        if errors(problems):
            self.in_error |= {(kind.lower(), by_name.NAME) for kind in by_name.KINDS}
        elif listings and policies:
            pools = pools_of(site for listing in listings for site in listing.sites)
            self._deliver([manifests.resource(policy, pools) for policy in policies])

    def add_drivers(self, driver_root: str | None, observed: Collection[Key]) -> None:
        root = self.spec.dra.driver_root or driver_root
        drivers = list(drivers_for(self.sites, self.publication.listings, root))
        install = self.spec.dra.install_drivers
        self.drivers = [_driver_status(driver, install) for driver in drivers]
        for driver in drivers if install else ():
            self._install(driver, observed)
        self.complete |= {RELEASE.kind.lower(), QUOTA.kind.lower()}

    def _install(self, driver: Driver, observed: Collection[Key]) -> None:
        at = self.at / "dra" / "installDrivers"
        unknown = [] if driver.charts or driver.prerequisites else ["its own install"]
        for needed in driver.prerequisites + unknown:
            message = f"{driver.name} needs {needed}, which this function does not provide"
            self.problems.append(at.warning(Reason.PREREQUISITE, message, "provide it"))
        # Offers in error stay published, so the gates that they run on must stay too.
        disputed = any(
            item.offer.gates.driver
            and item.offer.dialect
            and item.offer.dialect.driver == driver.name
            for item in self.publication.withheld
        )
        for chart in driver.charts:
            if disputed and ManifestKey(RELEASE.kind, chart.name) in observed:
                self.in_error.add((RELEASE.kind.lower(), chart.name))
            else:
                self.resources.append(self.delivery.release(chart, driver.pools))
            self.resources += self.delivery.supports(RELEASE)
            if quota := priority_quota(chart):
                self._deliver([manifests.resource(quota, driver.pools)])

    def _deliver(self, resources: list[Resource]) -> None:
        self.resources += map(self.delivery.wrapped, resources)


def _driver_status(driver: Driver, install: bool) -> DriverStatus:
    return DriverStatus(
        driver=driver.name,
        pools=list(driver.pools),
        installed_by_function=install and bool(driver.charts),
        charts=[
            ChartStatus(name=chart.name, repository=chart.repository, version=chart.version)
            for chart in driver.charts
        ],
        feature_gates=driver.gates,
        kubernetes_feature_gates=driver.kubernetes_gates,
        prerequisites=driver.prerequisites,
    )
