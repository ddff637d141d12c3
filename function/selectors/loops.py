"""Comprehensions, and the rule for errors that they share with `&&` and `||`."""

from collections.abc import Callable, Iterable, Mapping

from function.selectors.errors import EvaluationError, PanicError, UnjudgedError
from function.selectors.limits import spend
from function.selectors.tree import Loop, Node
from function.selectors.values import ABSENT, Map, NoOverloadError, Unordered, Value, in_order
from function.selectors.wording import show

Variables = Mapping[str, Value]
# Evaluates a node with some more variables, and returns an error instead of raising it.
Attempt = Callable[[Node, Variables], Value]


def decide(decisive: bool, outcomes: Iterable[Value]) -> bool:
    """`||` if `decisive` is true, else `&&`. A decisive term wins over an error in any position."""
    failure = None
    for outcome in outcomes:
        if not isinstance(outcome, bool):
            failure = failure or _as_error(outcome)
        elif outcome == decisive:
            return decisive
    if failure:
        raise failure
    return not decisive


def run(loop: Loop, source: Value, attempt: Attempt) -> Value:
    rounds = _rounds(loop, source)
    is_unordered = isinstance(source, Map | Unordered) and len(rounds) > 1
    if loop.gives in ("all", "exists") and loop.test:
        test, decisive = loop.test, loop.gives == "exists"
        if is_unordered:
            return _decide_in_any_order(decisive, test, rounds, attempt)
        return decide(decisive, (attempt(test, variables) for variables in rounds))

    results = [(variables, _result(loop, variables, attempt)) for variables in rounds]
    kept = [(variables, value) for variables, value in results if value is not ABSENT]
    for _, value in kept:
        if isinstance(value, EvaluationError):
            raise value
    if loop.gives == "one":
        return len(kept) == 1
    if loop.gives == "list":
        return (Unordered if is_unordered else tuple)(value for _, value in kept)
    if loop.gives == "map":
        return _merge(Map([(variables[loop.variables[0]], value)]) for variables, value in kept)
    return _merge(value for _, value in kept)


def _rounds(loop: Loop, source: Value) -> list[Variables]:
    """The values of the loop's variables, each time round."""
    rows: Iterable[tuple[Value, ...]]
    if isinstance(source, Map):
        rows = source.items()
    elif isinstance(source, tuple):
        rows = enumerate(in_order(source)) if len(loop.variables) == 2 else zip(source)
    else:
        raise EvaluationError(f"{show(source)} is not a list or a map", "loop over one that is")
    spend(len(source))
    return [dict(zip(loop.variables, row, strict=False)) for row in rows]


def _decide_in_any_order(
    decisive: bool, test: Node, rounds: list[Variables], attempt: Attempt
) -> bool:
    outcomes, panic = [], None
    for variables in rounds:
        try:
            outcomes.append(attempt(test, variables))
        except PanicError as error:
            panic = error
    if panic and any(outcome is decisive for outcome in outcomes):
        raise UnjudgedError(f"it fails for some orders of a map's keys: {panic.message}", panic.fix)
    if panic:
        raise panic
    return decide(decisive, outcomes)


def _result(loop: Loop, variables: Variables, attempt: Attempt) -> Value:
    """What one round adds: a value, an error, or ABSENT if its test is false."""
    passed = attempt(loop.test, variables) if loop.test else True
    if not isinstance(passed, bool):
        return _as_error(passed)
    if not passed:
        return ABSENT
    return attempt(loop.transform, variables) if loop.transform else True


def _merge(parts: Iterable[Value]) -> Map:
    whole = Map()
    for part in parts:
        if not isinstance(part, Map):
            raise EvaluationError(f"{show(part)} is not a map", "give a map each time round")
        spend(2 * len(part))
        for key, value in part.items():
            if whole.has(key):
                raise EvaluationError("a loop gives the same key twice", "make its keys distinct")
            whole.put(key, value)
    return whole


def _as_error(outcome: Value) -> EvaluationError:
    return outcome if isinstance(outcome, EvaluationError) else NoOverloadError(outcome)
