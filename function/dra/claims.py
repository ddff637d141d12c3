"""Prove that a claim of `spec.claims` can bind, and find the pools where it does."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from function.api import text
from function.api.devices import ClaimSpec
from function.core.problems import At, Problem, Reason, errors, listed, one_line
from function.dra.dialects.dialect import CONSUMABLE_CAPACITY, WHOLE
from function.dra.features import Features
from function.dra.fit import Fit, fit, too_many
from function.dra.matching import Budget, OverBudgetError, over_budget, refusals
from function.dra.node import Node, node_of
from function.dra.objects import Claim
from function.dra.offers import offer_name
from function.dra.requests import Matcher, check_request, selectors_of
from function.dra.sites import Site, pools_of

MISSES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class Proof:
    problems: list[Problem]
    claim: Claim | None = None
    sites: Sequence[Site] = ()
    node_labels: Mapping[str, str] = field(default_factory=dict)


def check_claim(spec: ClaimSpec, at: At, budget: Budget) -> Iterator[Problem]:
    """What is wrong with it on any hardware."""
    for request in spec.devices:
        request_at = (at / "devices")[request.name]
        yield from check_request(request, request_at)
        yield from refusals(selectors_of(request, request_at), budget)
    if attribute := spec.match_attribute:
        yield from text.check_device_key(attribute, at / "matchAttribute")
        if "/" not in attribute:
            fix = f"write it like resource.kubernetes.io/{attribute}"
            yield (at / "matchAttribute").error(Reason.INVALID_FIELD, "it needs a domain", fix)


def fit_claim(spec: ClaimSpec, at: At, class_name: str, node: Node, budget: Budget) -> Fit:
    devices_at = at / "devices"
    if all(s.entry and s.entry.spec.claimed for s in node.specimens) and (
        over := too_many(sum(request.count for request in spec.devices), devices_at)
    ):
        return Fit([], over)
    matcher = Matcher(spec, class_name, node, budget)
    demands = [matcher.demand(request, devices_at[request.name]) for request in spec.devices]
    result = fit(node, demands, devices_at, at / "matchAttribute", budget)
    claimed = sum(option.count for option in result.chosen if option.request)
    if result.fits and not claimed:
        message = "it matches only Synthetic devices, so there is nothing to claim"
        return Fit([], [devices_at.error(Reason.NO_MATCHING_DEVICE, message, "add a DRA device")])
    return Fit(result.chosen, result.problems + too_many(claimed, devices_at))


@dataclass
class Prover:
    """Proves one cluster's claims, within one budget."""

    features: Features
    withheld_offers: frozenset[str]
    budget: Budget = field(default_factory=Budget)
    _nodes: dict[int, Node] = field(default_factory=dict)

    def prove(self, spec: ClaimSpec, at: At, sites: Sequence[Site]) -> Proof:
        try:
            if problems := list(check_claim(spec, at, self.budget)):
                return Proof(problems)
            fits = self._fits(spec, at, sites)
        except OverBudgetError:
            return Proof([over_budget(at)])
        if not (fitting := [(site, result) for site, result in fits if result.fits]):
            return Proof(_fits_nowhere(fits, at))
        return self._best(spec, at, fitting)

    def _fits(self, spec: ClaimSpec, at: At, sites: Sequence[Site]) -> list[tuple[Site, Fit]]:
        by_hardware: dict[int, Fit] = {}
        for site in sites:
            if (hardware := id(site.entries)) not in by_hardware:
                if hardware not in self._nodes:
                    self._nodes[hardware] = node_of(site.entries)
                result = fit_claim(spec, at, site.class_name, self._nodes[hardware], self.budget)
                usable = list(self._check_features(spec, at, site, result))
                by_hardware[hardware] = Fit(result.chosen, result.problems + usable)
        return [(site, by_hardware[id(site.entries)]) for site in sites]

    def _check_features(self, spec: ClaimSpec, at: At, site: Site, fit: Fit) -> Iterator[Problem]:
        for option in fit.chosen:
            entry, variant = option.slots[0].specimen.entry, option.slots[0].specimen.variant
            if not (option.request and entry and variant):
                continue
            gates = entry.dialect.gates(entry, variant).kubernetes
            gates |= {CONSUMABLE_CAPACITY} if option.capacity else set()
            if problem := self.features.check(gates, f"the claim {spec.name}"):
                yield problem
            offer = offer_name(site.class_name, entry, variant)
            if not errors(filter(None, [problem])) and offer in self.withheld_offers:
                message = f"it depends on {offer}, which is withheld"
                yield at.error(Reason.NO_MATCHING_DEVICE, message, "mend the error about that")

    def _best(self, spec: ClaimSpec, at: At, fitting: list[tuple[Site, Fit]]) -> Proof:
        """One template has one spelling, so choose the one that reaches the most pools."""
        spellings: dict[str, list[tuple[Site, Fit]]] = defaultdict(list)
        for site, result in fitting:
            spellings[repr([option.request for option in result.chosen])].append((site, result))
        best = max(spellings.values(), key=lambda group: len(pools_of(s for s, _ in group)))
        sites, chosen = [site for site, _ in best], best[0][1].chosen
        problems = [problem for _, result in best for problem in result.problems]
        if others := sorted(set(pools_of(site for site, _ in fitting)) - set(pools_of(sites))):
            message = f"it also fits {listed(others)}, but only through other DeviceClasses"
            fix = "set pool, and add a claim for each other pool"
            problems.append(at.warning(Reason.CLAIM_NARROWED, message, fix))
        labels: dict[str, str] = {}
        for kind in (option.slots[0].specimen for option in chosen):
            labels |= kind.entry.dialect.node_labels(kind.variant or WHOLE) if kind.entry else {}
        requests = tuple(option.request for option in chosen if option.request)
        claim = Claim(spec.name, requests, spec.shared, spec.match_attribute)
        return Proof(problems, claim, sites, labels)


def _fits_nowhere(fits: list[tuple[Site, Fit]], at: At) -> list[Problem]:
    if not fits:
        message, fix = "there is no usable pool for it", "add one, or mend the pool's own errors"
        return [at.error(Reason.NO_MATCHING_DEVICE, message, fix)]
    pools: dict[Problem, list[Site]] = defaultdict(list)
    for site, result in fits:
        for problem in errors(result.problems):
            pools[problem].append(site)
    return [
        replace(problem, message=one_line(f"{problem.message} (pool {listed(pools_of(sites))})"))
        for problem, sites in list(pools.items())[:MISSES_SHOWN]
    ]
