"""Turn a request of `spec.claims` into the ways that one node could meet it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from function.api import text
from function.api.devices import ClaimSpec, DeviceRequest
from function.core.problems import At, Problem, Reason, errors, listed
from function.dra.allocate import Match, Option
from function.dra.dialects.dialect import WHOLE, Entry, Terms, Variant, unsupported
from function.dra.expressions import kind_selector
from function.dra.fit import Demand
from function.dra.matching import Budget, Located, Trial, nearest_miss, try_device
from function.dra.node import Node, Specimen
from function.dra.objects import Request
from function.dra.offers import offer_name
from function.selectors.quantity import Quantity


def selectors_of(request: DeviceRequest, at: At) -> list[Located]:
    return [(s.cel, (at / "selectors")[i] / "cel") for i, s in enumerate(request.selectors)]


def check_request(request: DeviceRequest, at: At) -> Iterator[Problem]:
    """What is wrong with it on any hardware."""
    share = request.share
    for key, amount in request.capacity.items():
        yield from text.check_device_key(key, at / "capacity" / key)
        yield from text.check_quantity(amount, at / "capacity" / key)
    if share and share.memory:
        yield from text.check_quantity(share.memory, at / "share" / "memory")
    if request.passthrough and (request.partition or (share and share.percent != 100)):
        message = "passthrough hands over a whole card"
        yield unsupported(at / "passthrough", message, "remove partition and share")
    if request.partition and share and share.strategy == "TimeSlicing":
        message = "a partition cannot be time-sliced"
        yield unsupported(at / "share" / "strategy", message, "use MPS, or a whole card")


@dataclass(frozen=True, slots=True)
class Matcher:
    """One claim against one node."""

    claim: ClaimSpec
    class_name: str
    node: Node
    budget: Budget

    def demand(self, request: DeviceRequest, at: At) -> Demand:
        offered = [s for s in self.node.specimens if s.entry and _is_asked(s, s.entry, request)]
        if not offered:
            return Demand(at, [], [self._not_offered(request, at)])
        routes = {specimen: self._route(specimen, request) for specimen in offered}
        trials = [self._try(specimen, routes[specimen], request, at) for specimen in offered]
        if not (passed := [trial for trial in trials if not trial.miss]):
            miss = nearest_miss(trials, (selector.cel for selector in request.selectors))
            return Demand(at, [], [miss] if miss else [])
        problems = [doubt for trial in passed for doubt in trial.doubts]
        problems += _errors_nearby(trials, routes)
        return Demand(at, self._options([t.specimen for t in passed], routes, request), problems)

    def _route(self, specimen: Specimen, request: DeviceRequest) -> Request | None:
        entry, variant = specimen.entry, specimen.variant or WHOLE
        if not (entry and entry.spec.claimed):
            return None
        dialect, generated = entry.dialect, offer_name(self.class_name, entry, variant)
        through = dialect.own_class(entry, variant) or generated
        tests, tested = dialect.tests(variant), (dialect.installed_classes or {}).get(through, {})
        narrow = through != generated and not tests.items() <= tested.items()
        guard = [kind_selector(dialect.driver, tests)] if narrow else []
        terms = dialect.terms(entry, variant, request.share)
        asked = {dialect.spell(key): amount for key, amount in request.capacity.items()}
        selectors = (*guard, *(selector.cel for selector in request.selectors))
        terms = Terms({**terms.capacity, **asked}, terms.config)
        return Request(request.name, through, request.count, selectors, terms)

    def _try(self, specimen: Specimen, route: Request | None, ask: DeviceRequest, at: At) -> Trial:
        capacity = route.terms.capacity if route else ask.capacity
        trial = try_device(specimen, selectors_of(ask, at), capacity, at / "capacity", self.budget)
        if trial.miss or not (route and (entry := specimen.entry)):
            return trial
        found = list(entry.dialect.check_request(entry, ask, at))
        if ask.share and not (ask.passthrough or entry.dialect.splits_shares or self.claim.shared):
            message = (
                f"{entry.spec.driver} shares a device only among pods of one claim, so a template "
                "would give each pod a whole one"
            )
            found.append(unsupported(at / "share", message, "set shared: true on the claim"))
        return Trial(specimen, next(iter(errors(found)), None), trial.doubts + found)

    def _options(
        self, passed: list[Specimen], routes: dict[Specimen, Request | None], ask: DeviceRequest
    ) -> list[Option]:
        """Devices that one written request would reach are one option, whatever entry has them."""
        options: list[Option] = []
        for specimen in sorted(passed, key=lambda s: routes[s] is None):
            route = routes[specimen]
            if any(option.request == route for option in options):
                continue
            reached = {other for other in passed if routes[other] == route}
            capacity = route.terms.capacity if route else {}
            attribute = self.claim.match_attribute
            options.append(
                Option(
                    [slot for slot in self.node.slots if slot.specimen in reached],
                    ask.count,
                    {key: Quantity.parse(amount).value for key, amount in capacity.items()},
                    (Match(attribute),) if attribute and route else (),
                    route,
                )
            )
        return options

    def _not_offered(self, request: DeviceRequest, at: At) -> Problem:
        variants = {specimen.variant or WHOLE for specimen in self.node.specimens}
        profiles = sorted({variant.partition for variant in variants} - {""})
        plain = request.model_copy(update={"share": None})
        cut = any(s.entry and _is_asked(s, s.entry, plain) for s in self.node.specimens)
        if request.passthrough:
            field, message, fix = "passthrough", "passthrough", "set passthrough in the class"
        elif not cut:
            field, message = "partition", f"the partition {request.partition}"
            fix = f"use one of {listed(profiles)}" if profiles else "list it in the class"
        else:
            field, message, fix = (
                "share",
                "such a share",
                "list the strategy in the class's sharing",
            )
        message = f"the class {self.class_name} does not offer {message}"
        return (at / field).error(Reason.NO_MATCHING_DEVICE, message, fix)


def _is_asked(specimen: Specimen, entry: Entry, request: DeviceRequest) -> bool:
    """Whether this is the variant of its entry that the request means."""
    if request.passthrough:
        return specimen.variant == Variant(passthrough=True)
    partition = request.partition and entry.dialect.profile(request.partition)
    if partition is None and request.partition:
        return False
    sharing = ""
    if request.share:
        offered = (
            v.sharing for v in entry.variants if v.sharing and v.partition == (partition or "")
        )
        sharing = request.share.strategy or next(offered, "none")
    return specimen.variant == Variant(partition or "", sharing)


def _errors_nearby(trials: list[Trial], routes: dict[Specimen, Request | None]) -> list[Problem]:
    """Failures on devices that the same DeviceClass lets through. Any one fails the whole pod."""
    classes = {route.device_class for t in trials if not t.miss and (route := routes[t.specimen])}
    return [
        replace(
            miss.as_warning(),
            message=f"if the scheduler tries the device {entry.spec.name} first, {miss.message}",
        )
        for trial in trials
        if (miss := trial.miss) and miss.reason is Reason.SELECTOR_ERROR
        if (entry := trial.specimen.entry) and (route := routes[trial.specimen])
        if route.device_class in classes
    ]
