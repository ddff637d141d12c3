"""Whether demands fit a node together, and which part of them does not."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from function.core import limits
from function.core.problems import At, Problem, Reason, errors
from function.dra.allocate import Option, Search, TooHardError
from function.dra.matching import Budget
from function.dra.node import Node


@dataclass(frozen=True, slots=True)
class Demand:
    """One request, with the ways in which this node could meet it, best first."""

    at: At
    options: list[Option]
    problems: list[Problem] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Fit:
    chosen: list[Option]
    problems: list[Problem]

    @property
    def fits(self) -> bool:
        return not errors(self.problems)


def too_many(count: int, at: At) -> list[Problem]:
    if count <= limits.DEVICES_PER_CLAIM:
        return []
    message = f"it asks for {count} devices, and one claim holds {limits.DEVICES_PER_CLAIM}"
    fix = "split it into several claims; for cores, use the driver's grouped mode and a capacity"
    return [at.error(Reason.TOO_MANY_DEVICES, message, fix)]


def fit(node: Node, demands: Sequence[Demand], at: At, matching_at: At, budget: Budget) -> Fit:
    problems = [problem for demand in demands for problem in demand.problems]
    if errors(problems):
        return Fit([], errors(problems))

    def search(alternatives: Sequence[Sequence[Option]]) -> list[Option] | None:
        attempt = Search(node, alternatives)
        try:
            return attempt.run()
        finally:
            budget.spend(attempt.steps)

    unmatched = [[replace(option, matching=()) for option in d.options] for d in demands]
    try:
        if (chosen := search([demand.options for demand in demands])) is not None:
            return Fit(chosen, problems + _unproven_match(chosen, matching_at))
        if search(unmatched) is not None:
            return Fit([], [_cannot_match(demands, matching_at)])
        alone = [d for d, options in zip(demands, unmatched, strict=True) if not search([options])]
    except TooHardError:
        message = "there are too many ways to place these requests for us to try them all"
        doubt = at.warning(Reason.SELECTOR_UNJUDGED, message, "make the requests more specific")
        return Fit([demand.options[0] for demand in demands], [*problems, doubt])
    if alone:
        return Fit([], [_too_few(demand) for demand in alone])
    message = "each request fits a node alone, but not all of them together"
    return Fit([], [at.error(Reason.NOT_ENOUGH_DEVICES, message, "ask for fewer devices")])


def _too_few(demand: Demand) -> Problem:
    best = max(demand.options, key=lambda option: len(option.slots))
    message = f"it asks for {best.count}, and a node has {len(best.slots)} that match"
    if len(best.slots) >= best.count:
        message = f"{best.count} of these do not fit on a node's cards at once"
    fix = "ask for fewer: all the devices of a pod come from one node"
    return (demand.at / "count").error(Reason.NOT_ENOUGH_DEVICES, message, fix)


def _cannot_match(demands: Sequence[Demand], at: At) -> Problem:
    for demand in demands:
        for name, _ in demand.options[0].matching:
            kinds = [slot.specimen for option in demand.options for slot in option.slots]
            keys = [(kind, kind.key(name)) for kind in kinds]
            if not any(k in kind.device.attributes or kind.is_unknown(k) for kind, k in keys):
                device, wanted = kinds[0].device, name.rpartition("/")[2].lower()
                like = [key for key in sorted(device.attributes) if wanted[-4:] in key.lower()]
                fix = f"it has {' and '.join(like[:2])}: " if like else ""
                message = f"the {device.driver} device of {demand.at.field} has no attribute {name}"
                fix += "match on a key that all of the devices have"
                return at.error(Reason.CONSTRAINT_UNSATISFIABLE, message, fix)
    message = "not enough of a node's devices have one value for it"
    return at.error(Reason.CONSTRAINT_UNSATISFIABLE, message, "ask for fewer, or drop the match")


def _unproven_match(chosen: Sequence[Option], at: At) -> list[Problem]:
    matched = [option for option in chosen if option.matching]
    unknown = any(
        slot.specimen.is_unknown(slot.specimen.key(name))
        for option in matched
        for name, _ in option.matching
        for slot in option.slots
    )
    if not unknown or sum(option.count for option in matched) < 2:
        return []
    message = "we cannot judge it: a class does not say which of its devices have the same value"
    fix = "run gpupools explain with a real node's ResourceSlices"
    return [at.warning(Reason.SELECTOR_UNJUDGED, message, fix)]
