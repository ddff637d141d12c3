"""The ways in which judging a selector stops short of true or false."""

from typing import Any

from celpy.evaluation import CELEvalError

from function.selectors.verdict import Verdict


class SelectorError(Exception):
    verdict: Verdict
    node: Any = None  # The innermost part of the selector that gave it.

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message, fix)
        self.message = message
        self.fix = fix


class RejectedError(SelectorError):
    """The API server would refuse the selector."""

    verdict = Verdict.REJECTED


class UnjudgedError(SelectorError):
    """We cannot tell what Kubernetes would do."""

    verdict = Verdict.UNJUDGED

    def __init__(self, message: str, fix: str = "simplify it, or try it on a cluster") -> None:
        super().__init__(message, fix)


class EvaluationError(SelectorError, CELEvalError):
    """A CEL error value: `false && error` and `true || error` absorb it."""

    verdict = Verdict.ERROR


class PanicError(SelectorError):
    """Kubernetes' evaluator panics, which no operator absorbs."""

    verdict = Verdict.ERROR
