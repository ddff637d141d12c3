"""Our verdicts and costs against those of Kubernetes' own code.

SELECTOR_SEED picks other generated cases.
"""

import math
import os
from collections import Counter
from pathlib import Path

import pytest
import yaml

from function.selectors.access import device_value
from function.selectors.errors import SelectorError
from function.selectors.evaluate import SelectorEvaluator
from function.selectors.judge import compiled, judge
from function.selectors.limits import budget
from function.selectors.literal import cel_string
from function.selectors.quantity import Quantity
from function.selectors.verdict import Verdict
from tests.rig.programs import reference
from tests.selectors.card import ENTRY, spelt
from tests.selectors.grammar import Grammar
from tests.selectors.hostile import DEVICE, HOSTILE
from tests.selectors.oracle import VERDICTS, ask, device_of

SEED = int(os.environ.get("SELECTOR_SEED", "1"))


def agreed_verdicts(pairs):
    """How often we gave each verdict. Fails if any that we commit to, or any cost, is wrong."""
    tally, wrong = Counter(), []
    for (cel, entry), answer in zip(pairs, ask(pairs), strict=True):
        ours, program = judge(cel, device_of(entry)), compiled(cel)
        tally[ours.verdict] += 1
        if ours.verdict not in (Verdict.UNJUDGED, VERDICTS[answer["verdict"]]):
            wrong.append((cel, answer, ours))
        elif program.root and program.cost != answer["cost"]:
            wrong.append((cel, answer, program.cost))
    assert sorted(wrong, key=lambda case: len(case[0]))[:5] == []
    return tally


def test_the_verdicts_recorded_from_a_real_cluster():
    recorded = yaml.safe_load(reference("selectors.yaml").read_text())
    device = device_of(recorded["device"])
    expected = {case["cel"]: VERDICTS[case["verdict"]] for case in recorded["cases"]}
    assert {cel: judge(cel, device).verdict for cel in expected} == expected


def test_generated_selectors_on_generated_devices():
    grammar = Grammar(SEED)
    tally = agreed_verdicts([grammar.pair() for _ in range(6000)])
    print(dict(tally))
    assert tally.pop(Verdict.UNJUDGED, 0) < 60
    assert len(tally) == 4
    assert min(tally.values()) > 600


def test_corners_of_the_language():
    lines = Path(__file__).with_name("corners.txt").read_text(encoding="utf-8").splitlines()
    pairs = [(spelt(line), ENTRY) for line in lines if line and not line.startswith("#")]
    assert Verdict.UNJUDGED not in agreed_verdicts(pairs)


def test_the_hostile_selectors_that_we_judge():
    entry = {"driver": DEVICE.driver, "attributes": {"model": {"string": "x" * 64}}}
    judged = [cel for cel, verdict in HOSTILE.values() if verdict is not Verdict.UNJUDGED]
    assert Verdict.UNJUDGED not in agreed_verdicts([(cel, entry) for cel in judged])


def test_our_steps_run_out_before_kubernetes_run_time_limit():
    cel, _ = HOSTILE["underpriced lookups"]
    assert "cost limit exceeded" in ask([(cel, ENTRY)])[0]["message"]
    assert judge(cel, DEVICE).verdict is Verdict.UNJUDGED


def literal(value):
    if isinstance(value, tuple):
        return f"[{', '.join(f'dyn({literal(item)})' for item in value)}]"
    if isinstance(value, str):
        return cel_string(value)
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else f"double('{value}')"
    return str(value).lower() if isinstance(value, int) else "null"


def test_values_and_not_only_verdicts():
    """A random comparison is false for most wrong values too, so ask about the one we computed."""
    grammar, pairs = Grammar(SEED), []
    for _ in range(3000):
        expression, entry = grammar.expression(), grammar.device()
        root = compiled(f"dyn({expression}) == null").root
        if root:
            evaluator = SelectorEvaluator(root, {"device": device_value(device_of(entry))})
            with budget():
                try:
                    value = evaluator.value(root.children[0])
                except SelectorError:
                    continue
            pairs.append((f"dyn({expression}) == {literal(value)}", entry))
    assert agreed_verdicts(pairs)[Verdict.MATCH] > 1800


SOUPS = {
    "syntax": (
        "{}",
        [*"()[]{}.,?:!-+ 10xeu'\"\\rb", "==", "&&", " in ", "true", "true", "null", "device", "//"],
    ),
    "quantities": (
        "sign(quantity('{0}')) >= 0 && quantity('{0}').isInteger()",
        [*"00159.+-eEmkKMGi", "Gi", "Pi", "123456"],
    ),
    "versions": (
        "isSemver('{0}') || semver('{0}', true).isLessThan(semver('1.0.0-a.1'))",
        [*"0011..-+av", "1.0.0", "1.0.0-"],
    ),
    "patterns": (
        "'ab é1\\nb'.findAll(r'{}').size() < 2",
        [*"ab1é.*+?|()[]^$-\\", "{2}", "{1,", "(?i)", "(?m)", "(?:", r"\b", r"\w", "[:alpha:]"],
    ),
}


@pytest.mark.parametrize("name", SOUPS)
def test_random_text(name):
    template, pieces = SOUPS[name]
    grammar = Grammar(SEED)
    # Kubernetes itself takes minutes over an exponent of six digits.
    texts = {grammar.soup(pieces, longest=6) for _ in range(1500)}
    texts = [text for text in sorted(texts) if name != "quantities" or not is_astronomic(text)]
    tally = agreed_verdicts([(template.format(text), ENTRY) for text in texts])
    assert tally[Verdict.UNJUDGED] < len(texts) / 100
    assert tally[Verdict.MATCH]


def is_astronomic(text):
    _, is_exponent, exponent = text.lower().partition("e")
    return is_exponent and len(exponent.lstrip("+-")) > 3


def test_computed_quantities_are_spelt_as_kubernetes_reads_them():
    amounts = [Quantity.parse(text).value for text in ("0", "1n", "1.5", "-361Mi", "8Ei", "100E")]
    checks = [f"quantity('{Quantity.of(it)}') == quantity('{it * 10**9}n')" for it in amounts]
    assert {answer["verdict"] for answer in ask([(cel, ENTRY) for cel in checks])} == {"match"}
