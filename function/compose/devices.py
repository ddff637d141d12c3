"""Everything that a cluster's workloads are given: DeviceClasses, claims, policies and drivers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from function import names
from function.api.devices import ClaimSpec
from function.api.inference_cluster import ClusterSpec
from function.compose import manifests
from function.compose.delivery import RELEASE, Delivery
from function.dra import by_name
from function.dra.claims import Proof, Prover
from function.dra.drivers import Driver, drivers_for, priority_quota
from function.dra.features import ADMISSION_POLICY, Features
from function.dra.matching import Budget
from function.dra.objects import SHARED_CLAIM, TEMPLATE
from function.dra.publication import Publication
from function.dra.sites import Site, pod_fields, pools_of
from function.plan import Json, Resource
from function.problems import At, Problem, Reason, errors, listed


@dataclass
class Devices:
    """Built up by the methods below, in any order."""

    spec: ClusterSpec
    at: At
    sites: Sequence[Site]
    features: Features
    publication: Publication
    delivery: Delivery
    resources: list[Resource] = field(default_factory=list)
    kept: set[tuple[str, str]] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    status: Json = field(default_factory=dict)

    def add_offers(self) -> None:
        listings = self.publication.listings
        self._deliver(list(manifests.of_listings(listings, self.spec.dra.namespaces)))
        self.kept |= manifests.names_in(self.publication.withheld)
        self.problems += self.publication.problems
        self.status["deviceClassNames"] = manifests.device_class_names(listings)

    def add_claims(self, pools: set[str], broken: frozenset[str], budget: Budget) -> None:
        withheld = frozenset(listing.offer.name for listing in self.publication.withheld)
        prover = Prover(self.features, withheld, budget)
        generated = manifests.names_in(self.publication.listings + self.publication.withheld)
        statuses: list[Json] = [{"name": name, "pools": []} for name in broken]
        failed = set(broken)
        for spec in self.spec.claims or ():
            proof = self._prove(spec, prover, pools, generated)
            self.problems += proof.problems
            statuses.append({"name": spec.name, "pools": list(pools_of(proof.sites))})
            if not (claim := proof.claim):
                failed.add(spec.name)
                continue
            namespaces = spec.namespaces or self.spec.dra.namespaces
            self._deliver(list(manifests.of_claim(claim, namespaces, pools_of(proof.sites))))
            pod = pod_fields(proof.sites, proof.node_labels) | {
                "resourceClaims": [claim.pod_entry()]
            }
            statuses[-1] |= {"kind": claim.kind.kind, "pod": pod}
        self.kept |= {(k.kind.lower(), name) for k in (TEMPLATE, SHARED_CLAIM) for name in failed}
        self.status["claims"] = sorted(statuses, key=lambda status: status["name"])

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
            self.kept |= {(kind.lower(), by_name.NAME) for kind in by_name.KINDS}
        elif listings and policies:
            pools = pools_of(site for listing in listings for site in listing.sites)
            self._deliver([manifests.resource(policy, pools) for policy in policies])

    def add_drivers(self, driver_root: str | None, observed: frozenset[str]) -> None:
        root = self.spec.dra.driver_root or driver_root
        drivers = list(drivers_for(self.sites, self.publication.listings, root))
        install = self.spec.dra.install_drivers
        self.status["draDrivers"] = [_driver_status(driver, install) for driver in drivers]
        for driver in drivers if install else ():
            self._install(driver, observed)

    def _install(self, driver: Driver, observed: frozenset[str]) -> None:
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
            if disputed and names.manifest_key(RELEASE.kind, chart.name) in observed:
                self.kept.add((RELEASE.kind.lower(), chart.name))
            else:
                self.resources.append(self.delivery.release(chart, driver.pools))
            self.resources += self.delivery.supports(RELEASE)
            if quota := priority_quota(chart):
                self._deliver([manifests.resource(quota, driver.pools)])

    def _deliver(self, resources: list[Resource]) -> None:
        self.resources += map(self.delivery.wrapped, resources)


def _driver_status(driver: Driver, install: bool) -> Json:
    return {
        "driver": driver.name,
        "pools": list(driver.pools),
        "installedByFunction": install and bool(driver.charts),
        "charts": [
            {"name": chart.name, "repository": chart.repository, "version": chart.version}
            for chart in driver.charts
        ],
        "featureGates": driver.gates,
        "kubernetesFeatureGates": driver.kubernetes_gates,
        "prerequisites": driver.prerequisites,
    }
