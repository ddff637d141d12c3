"""Coverage-guided fuzzing of the selector package. docs/selectors.md says how to run it."""

import sys
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["function"]):
    from function.selectors.judge import judge
    from function.selectors.quantity import Quantity
    from function.selectors.semver import Version
    from function.selectors.verdict import Verdict

from tests.selectors.card import CARD, spelt
from tests.selectors.grammar import Grammar


def quantity(data):
    text = data.decode(errors="replace")
    try:
        parsed = Quantity.parse(text)
    except ValueError:
        return
    assert str(parsed) == text
    if abs(parsed.value) < 10**900:
        assert Quantity.of(parsed.value) == parsed


def semver(data):
    text = data.decode(errors="replace")
    with suppress(ValueError):
        assert str(Version.parse(text)) == text
    try:
        normal = Version.normalize(text)
    except ValueError:
        return
    assert Version.parse(str(normal)) == normal


def selector(data):
    """The input is a selector, in the tests' shorthand."""
    _judge(spelt(data.decode(errors="surrogateescape")))


def grammar(data):
    """The input makes the choices of the tests' grammar, which gets past the parser more often."""
    provider = atheris.FuzzedDataProvider(data)
    source = Grammar(seed=0)
    source.random.choice = provider.PickValueInList
    source.random.random = lambda: provider.ConsumeIntInRange(0, 99) / 100
    _judge(source.selector())


def _judge(text):
    judgement = judge(text, CARD)
    for explanation in (judgement.message, judgement.fix):
        assert bool(explanation) == (judgement.verdict is not Verdict.MATCH)
        assert len(explanation) <= 300
        assert explanation.isprintable()


if __name__ == "__main__":
    targets = {target.__name__: target for target in (quantity, semver, selector, grammar)}
    target = targets[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
