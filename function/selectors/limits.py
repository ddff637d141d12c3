"""Kubernetes' limits and ours. All count work and none reads a clock, so verdicts repeat."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from function.selectors.errors import UnjudgedError

# Past these, the API server refuses a selector.
MAX_BYTES = 10 * 1024
MAX_COST = 1_000_000
MAX_BRACKETS = 249

# Past these, we do not judge it.
MAX_DEPTH = 64  # Keeps every walk inside Python's default recursion limit.
MAX_BOUND_DEPTH = 32  # Of the cel.bind values that are being evaluated at one time.
MAX_NODES = 10_000
MAX_TYPE_SIZE = 64
# A step is a node visited, an element touched or ten characters, so steps bound memory too.
# None stands for more than 10 of Kubernetes' cost units: its run-time limit cannot come first.
MAX_STEPS = 100_000


@dataclass(slots=True)
class Budget:
    spent: int = 0


_BUDGET: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def budget() -> Iterator[Budget]:
    """A fresh allowance of steps for this thread."""
    fresh = Budget()
    token = _BUDGET.set(fresh)
    try:
        yield fresh
    finally:
        _BUDGET.reset(token)


def spend(steps: int) -> None:
    """Pay for work before doing it."""
    current = _BUDGET.get()
    current.spent += steps
    if current.spent > MAX_STEPS:
        current.spent = MAX_STEPS
        raise UnjudgedError(
            f"the selector takes more than the {MAX_STEPS:,} steps that we follow",
            "use fewer nested loops and shorter strings",
        )
