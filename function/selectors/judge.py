"""Judge a selector as Kubernetes 1.34 would. Safe from any thread, on any text."""

import sys
from dataclasses import dataclass

from function.selectors.access import device_value
from function.selectors.cache import Cache
from function.selectors.check import check
from function.selectors.constants import check_constants
from function.selectors.cost import estimate_cost
from function.selectors.device import Device
from function.selectors.errors import SelectorError
from function.selectors.evaluate import SelectorEvaluator
from function.selectors.explain import explain_error, not_a_bool
from function.selectors.keys import mark_keys
from function.selectors.limits import MAX_BYTES, budget
from function.selectors.lists import value_of
from function.selectors.literal import as_received
from function.selectors.mismatch import Mismatch
from function.selectors.parse import parse
from function.selectors.tree import Node
from function.selectors.values import Maybe
from function.selectors.verdict import Judgement, Key, Verdict
from function.selectors.wording import one_line

# Upper estimates, for the caches.
_NODE_BYTES = 1000
_ENTRY_BYTES = 2000

_TOO_LONG = Judgement(
    Verdict.REJECTED,
    f"the selector is longer than {MAX_BYTES:,} bytes",
    "split it into several selectors, or name what repeats with cel.bind",
)
# Our limits fit Python's default stack, but the caller may have used much of it. This verdict
# depends on more than the selector, so it is never cached.
_OUT_OF_STACK = Judgement(
    Verdict.UNJUDGED, "the selector nests too deeply for Python's stack", "remove some nesting"
)


@dataclass(frozen=True, slots=True)
class Program:
    """A selector as the API server sees it. Only one that is admitted has a tree."""

    admission: Judgement
    root: Node | None = None
    keys: frozenset[Key] = frozenset()
    cost: int = 0


_PROGRAMS = Cache[Program](max_bytes=20 * 2**20)
_JUDGEMENTS = Cache[Judgement](max_bytes=8 * 2**20)


def admit(expression: str) -> Judgement:
    """The API server's check, which needs no device. MATCH means admitted."""
    return compiled(expression).admission


def keys_read(expression: str) -> frozenset[Key]:
    """The literal keys that an admitted selector reads or tests for."""
    return compiled(expression).keys


def judge(expression: str, device: Device) -> Judgement:
    """What the API server and then the scheduler make of a selector, for one device."""
    if len(expression) > MAX_BYTES:
        return _TOO_LONG
    key = (expression, device.content)
    weight = _ENTRY_BYTES + sum(map(sys.getsizeof, key))
    try:
        return _JUDGEMENTS.get(key, lambda: _run(_program(expression), device), lambda _: weight)
    except RecursionError:
        return _OUT_OF_STACK


def compiled(expression: str) -> Program:
    try:
        return _program(expression)
    except RecursionError:
        return Program(_OUT_OF_STACK)


def _program(expression: str) -> Program:
    if len(expression) > MAX_BYTES:
        return Program(_TOO_LONG)

    def weigh(program: Program) -> int:
        nodes = program.root.weight if program.root else 0
        return _ENTRY_BYTES + 3 * sys.getsizeof(expression) + _NODE_BYTES * nodes

    return _PROGRAMS.get(expression, lambda: _compile(expression), weigh)


def _compile(expression: str) -> Program:
    text = as_received(expression)
    if len(text.encode()) > MAX_BYTES:
        return Program(_TOO_LONG)
    try:
        with budget():
            root = parse(text)
            check(root)
            cost = estimate_cost(root)
            check_constants(root)
    except SelectorError as error:
        return Program(_judgement(error.verdict, error.message, error.fix))
    return Program(Judgement(Verdict.MATCH), root, mark_keys(root), cost)


def _run(program: Program, device: Device) -> Judgement:
    if not program.root:
        return program.admission
    root = program.root
    with budget() as work:
        try:
            evaluator = SelectorEvaluator(root, {"device": device_value(device)})
            result = evaluator.value(root)
            while isinstance(result, Maybe):  # The scheduler accepts an optional bool.
                result = value_of(result)
        except SelectorError as error:
            if error.verdict is Verdict.UNJUDGED:
                return _judgement(error.verdict, error.message, error.fix, work.spent)
            error.node = error.node or root
            return _judgement(Verdict.ERROR, *explain_error(error, device), work.spent)
    if result is True:
        return Judgement(Verdict.MATCH, steps=work.spent)
    if result is False:
        reason = Mismatch(device, evaluator.outcome_of).explain(root, wanted=True, scope={})
        return _judgement(Verdict.NO_MATCH, *reason, work.spent)
    return _judgement(Verdict.ERROR, *not_a_bool(root, result), work.spent)


def _judgement(verdict: Verdict, message: str, fix: str, steps: int = 0) -> Judgement:
    return Judgement(verdict, one_line(message), one_line(fix), steps)
