"""Fit claims that are written in Kubernetes' own form, through whatever DeviceClass they name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from function.api import text
from function.api.kubernetes import DeviceClaim, DeviceClassSpec, Exactly, NativeSelector
from function.api.parse import parse
from function.core.objects import Json
from function.core.problems import At, Problem, Reason, errors, listed, nearest
from function.dra.allocate import Match, Option
from function.dra.dialects import INSTALLED_CLASSES, dialect_of
from function.dra.expressions import kind_selector
from function.dra.fit import Demand, Fit, fit, too_many
from function.dra.matching import Budget, Located, nearest_miss, refusals, try_device
from function.dra.node import Node
from function.selectors.quantity import Quantity


@dataclass(frozen=True, slots=True)
class Library:
    """A node, and the objects of its cluster."""

    objects: Sequence[Json]
    node: Node

    def classes(self) -> dict[str, Json]:
        """Those given, and those that the node's drivers are taken to have installed."""
        drivers = {specimen.device.driver for specimen in self.node.specimens}
        assumed = {
            str(entry.spec.device_class_name): kind_selector(entry.spec.driver, {})
            for specimen in self.node.specimens
            if (entry := specimen.entry) and entry.dialect.installed_classes is None
        }
        for name, dialect in INSTALLED_CLASSES.items():
            if dialect.driver in drivers and dialect.installed_classes:
                assumed[name] = kind_selector(dialect.driver, dialect.installed_classes[name])
        specs = {name: {"selectors": [{"cel": {"expression": e}}]} for name, e in assumed.items()}
        return specs | {
            str(body["metadata"].get("name")): body.get("spec") or {}
            for body in self.objects
            if body.get("kind") == "DeviceClass" and isinstance(body.get("metadata"), dict)
        }


def fit_native(claims: Sequence[tuple[DeviceClaim, At]], library: Library, at: At) -> Fit:
    budget = Budget()
    demands: list[Demand] = []
    problems: list[Problem] = []
    for index, (claim, where) in enumerate(claims):
        counts = (request.exactly.count for request in claim.requests if request.exactly)
        problems += too_many(sum(counts), where / "requests")
        problems += _check_config(claim, where)
        demands += _demands(claim, index, where, library, budget)
    if errors(problems):
        return Fit([], errors(problems))
    result = fit(library.node, demands, at, claims[0][1] / "constraints", budget)
    return Fit(result.chosen, result.problems + problems)


def _check_config(claim: DeviceClaim, at: At) -> Iterator[Problem]:
    for index, config in enumerate(claim.config):
        dialect = dialect_of(config.opaque.driver)
        yield from dialect.check_config(config.opaque.parameters, (at / "config")[index])
    if any(constraint.match_attribute is None for constraint in claim.constraints):
        message, fix = "we judge no constraint but matchAttribute", "try it on a cluster"
        yield (at / "constraints").warning(Reason.SELECTOR_UNJUDGED, message, fix)


def _demands(
    claim: DeviceClaim, index: int, at: At, library: Library, budget: Budget
) -> Iterator[Demand]:
    for request in claim.requests:
        where = (at / "requests")[request.name]
        ways = [(request.exactly, where / "exactly")] if request.exactly else []
        ways += [(way, (where / "firstAvailable")[way.name]) for way in request.first_available]
        tried = []
        for way, way_at in ways:
            matching = tuple(
                Match(rule.match_attribute, (index, number))
                for number, rule in enumerate(claim.constraints)
                if rule.match_attribute
                if not rule.requests
                or {request.name, f"{request.name}/{way.name}"} & {*rule.requests}
            )
            tried.append(_demand(way, matching, way_at, library, budget))
        problems = [problem for demand in tried for problem in demand.problems]
        if options := [option for demand in tried for option in demand.options]:
            problems = [p for p in problems if p.reason is not Reason.NO_MATCHING_DEVICE]
        if not ways:
            problems = [(where / "exactly").error(Reason.MISSING_FIELD, "it is required", "add it")]
        yield Demand(ways[0][1] if ways else where, options, problems)


def _located(selectors: list[NativeSelector], at: At) -> list[Located]:
    return [(s.cel.expression, (at / "selectors")[i] / "cel") for i, s in enumerate(selectors)]


def _demand(
    way: Exactly, matching: tuple[Match, ...], at: At, library: Library, budget: Budget
) -> Demand:
    name, classes = way.device_class_name, library.classes()
    if name not in classes:
        guess = nearest(name, classes)
        fix = f"did you mean {guess}?" if guess else f"install it, or use {listed(sorted(classes))}"
        message = f"neither a driver here nor the input makes the DeviceClass {name}"
        problem = (at / "deviceClassName").error(Reason.DEVICE_CLASS_NOT_FOUND, message, fix)
        return Demand(at, [], [problem])
    class_at = At(f"DeviceClass/{name}", "spec")
    spec, problems = parse(DeviceClassSpec, classes[name], class_at)
    of_class, own = _located(spec.selectors if spec else [], class_at), _located(way.selectors, at)
    capacity = {key: str(amount) for key, amount in way.capacity.requests.items()}
    for key, amount in capacity.items():
        problems += text.check_quantity(amount, at / "capacity" / "requests" / key)
    if problems := problems + refusals(of_class + own, budget):
        return Demand(at, [], problems)

    real = [s for s in library.node.specimens if not s.entry or s.entry.spec.claimed]
    first = [try_device(specimen, of_class, {}, at, budget) for specimen in real]
    second = [
        try_device(trial.specimen, own, capacity, at / "capacity", budget)
        for trial in first
        if not trial.miss
    ]
    # An error on any one device ends the pod's scheduling, whatever the others would say.
    misses = [trial.miss for trial in first + second if trial.miss]
    if failures := [miss for miss in misses if miss.reason is Reason.SELECTOR_ERROR]:
        return Demand(at, [], failures[:1])
    if not (passed := {trial.specimen for trial in second if not trial.miss}):
        miss = nearest_miss(second or first, (expression for expression, _ in of_class + own))
        none = at.error(Reason.NO_MATCHING_DEVICE, "there are no DRA devices", "look elsewhere")
        return Demand(at, [], [miss or none])
    slots = [slot for slot in library.node.slots if slot.specimen in passed]
    count = len(slots) if way.allocation_mode == "All" else max(way.count, 1)
    amounts = {key: Quantity.parse(amount).value for key, amount in capacity.items()}
    doubts = [d for trial in first + second if trial.specimen in passed for d in trial.doubts]
    return Demand(at, [Option(slots, count, amounts, matching)], doubts + too_many(count, at))
