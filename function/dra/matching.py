"""Test one device against selectors and capacity requests, and say why it fails."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType

from function.core import limits
from function.core.problems import At, Problem, Reason, listed, nearest
from function.dra.node import Specimen
from function.selectors.quantity import Quantity
from function.selectors.verdict import Judgement, Verdict

Located = tuple[str, At]


class OverBudgetError(Exception):
    """This XR's claims need more work than one call may take."""


@dataclass(slots=True)
class Budget:
    """Counts steps, not time, so that the same XR always gets the same answer."""

    left: int = limits.PROOF_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudgetError


@dataclass(frozen=True, slots=True)
class Trial:
    """A device passes if there is no miss. Doubts are warnings that go with a pass."""

    specimen: Specimen
    miss: Problem | None = None
    doubts: list[Problem] = field(default_factory=list)


def _engine() -> ModuleType:
    # cel-python is slow to import and large, and many fleets never write a selector.
    from function.selectors import judge

    return judge


def over_budget(at: At) -> Problem:
    message = f"proving this object's selectors takes more than {limits.PROOF_STEPS} steps"
    return at.error(Reason.LIMIT_EXCEEDED, message, "simplify them, or name a pool in each claim")


def refusals(selectors: Iterable[Located], budget: Budget) -> list[Problem]:
    """The API server's verdict, which needs no device."""
    problems = []
    for expression, at in selectors:
        budget.spend(len(expression))
        judgement: Judgement = _engine().admit(expression)
        if judgement.verdict is Verdict.REJECTED:
            problems.append(at.error(Reason.SELECTOR_REJECTED, judgement.message, judgement.fix))
    return problems


def try_device(
    specimen: Specimen,
    selectors: Iterable[Located],
    capacity: Mapping[str, str],
    at: At,
    budget: Budget,
) -> Trial:
    """Selectors run in order and the first that fails decides, as in the scheduler."""
    doubts: list[Problem] = []
    for expression, where in selectors:
        judgement: Judgement = _engine().judge(expression, specimen.device)
        budget.spend(judgement.steps + 1)
        read = {specimen.key(f"{k.domain}/{k.name}") for k in _engine().keys_read(expression)}
        if unknown := sorted(filter(specimen.is_unknown, read)):
            doubts.append(_undeclared(unknown, where))
        elif judgement.verdict is Verdict.UNJUDGED:
            doubts.append(where.warning(Reason.SELECTOR_UNJUDGED, judgement.message, judgement.fix))
        elif judgement.verdict is not Verdict.MATCH:
            reason = Reason(judgement.verdict.value)
            return Trial(specimen, where.error(reason, judgement.message, judgement.fix))
        if imaginary := sorted(filter(specimen.is_imaginary, read)):
            message = (
                f"the class declares {listed(imaginary)}, but {specimen.device.driver} does not "
                "publish it, so on a real node this selector will not see it"
            )
            doubts.append(where.warning(Reason.UNPUBLISHED_KEY, message, "select on another key"))
    for key, amount in sorted(capacity.items()):
        if specimen.is_unknown(key):
            doubts.append(_undeclared([key], at))
        elif miss := _short_of(specimen, key, Quantity.parse(amount), at):
            return Trial(specimen, miss)
    return Trial(specimen, None, doubts)


def _undeclared(keys: list[str], at: At) -> Problem:
    message = f"we cannot judge it: the driver publishes {listed(keys)}, and the class is silent"
    return at.warning(Reason.SELECTOR_UNJUDGED, message, "declare it in the class")


def _short_of(specimen: Specimen, key: str, amount: Quantity, at: At) -> Problem | None:
    capacity = specimen.device.capacity
    if key not in capacity:
        same_name = (k for k in sorted(capacity) if k.split("/")[-1] == key.split("/")[-1])
        guess = next(same_name, None) or nearest(key, capacity)
        fix = f"write it as {guess}: keys are compared letter for letter" if guess else "remove it"
        return at.error(Reason.NO_MATCHING_DEVICE, f"the device has no capacity {key}", fix)
    if amount > capacity[key]:
        short = Quantity.of(amount.value - capacity[key].value)
        message = f"{key} is {capacity[key]}, {short} short of {amount}"
        return at.error(Reason.NO_MATCHING_DEVICE, message, f"ask for {capacity[key]} or less")
    return None


def nearest_miss(trials: Iterable[Trial], expressions: Iterable[str]) -> Problem | None:
    """The failure worth reporting: on a device whose driver the selectors speak of, if any."""
    text = " ".join(expressions)
    failed = [trial for trial in trials if trial.miss]
    meant = [trial for trial in failed if trial.specimen.device.driver in text] or failed
    meant.sort(key=lambda t: bool(t.miss and t.miss.reason is Reason.SELECTOR_ERROR))
    return meant[0].miss if meant else None
