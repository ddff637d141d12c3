"""A verdict comes with the clause, the value found and the nearest fix."""

import re

import pytest
import yaml

from function.selectors.device import Device
from function.selectors.judge import judge
from function.selectors.verdict import Verdict
from tests.rig.programs import reference
from tests.selectors.card import judged, spelt
from tests.selectors.grammar import Grammar
from tests.selectors.oracle import device_of

NO_MATCH, ERROR, REJECTED = Verdict.NO_MATCH, Verdict.ERROR, Verdict.REJECTED
AT_LEAST_80GI = 'C.memory.compareTo(quantity("80Gi")) >= 0'
SHORTFALL = "memory is 81559Mi, 361Mi short of 80Gi"

# selector, verdict, part of the message, part of the fix
PUBLIC_MISTAKES = [
    # A key that the driver does not publish.
    ("A.sharingStrategy == 'mps'", ERROR, "no attribute `sharingStrategy`", "has() guard alone"),
    (
        "has(A.sharingStrategy) && A.sharingStrategy == 'mps'",
        NO_MATCH,
        "no attribute `sharingStrategy` (it has architecture, cc,",
        "remove the test",
    ),
    # A partition profile from another card, or in another spelling.
    ("A.profile == '1g.5gb'", NO_MATCH, 'profile is "1g.10gb", not "1g.5gb"', 'for "1g.10gb"'),
    ("A.profile == '1g10gb'", NO_MATCH, 'profile is "1g.10gb", not "1g10gb"', 'for "1g.10gb"'),
    # A version that is not semver.
    (
        "A.driverVersion.compareTo(semver('550.127.08')) >= 0",
        ERROR,
        "08 has a leading zero",
        'semver("550.127.08", true)',
    ),
    ("A.cc == '7.5.0'", ERROR, 'a version (7.5.0) and a string ("7.5.0")', 'semver("7.5.0")'),
    # An attribute for a capacity, the wrong domain, a string for a quantity.
    ("A.memory >= '16Gi'", ERROR, "`memory` is a capacity, not an attribute", "read C.memory and"),
    (
        "device.attributes['example.com'].type == 'gpu'",
        ERROR,
        "`type` is in the domain gpu.example.com, not example.com",
        "read A.type",
    ),
    ("C.memory >= '8Gi'", REJECTED, "needs compareTo", 'C.memory.compareTo(quantity("8Gi")) >= 0'),
    ("C.memory >= quantity('8Gi')", REJECTED, "needs compareTo", "compareTo(quantity('8Gi')) >= 0"),
    # Memory just under the nominal figure.
    (AT_LEAST_80GI, NO_MATCH, SHORTFALL, "ask for at least 81559Mi"),
]
OTHER_MISTAKES = [
    (
        "A.architechture == 'Turing'",
        ERROR,
        "no attribute `architechture`, did you mean `architecture`",
        "write architecture",
    ),
    ("A.?architechture.orValue('') == 'x'", NO_MATCH, "did you mean `architecture`", "write"),
    ("A.pcieRoot == ''", ERROR, "in the domain resource.kubernetes.io", '.io"].pcieRoot'),
    ("C.index.isInteger()", ERROR, "is an attribute, not a capacity", "read A.index"),
    ("device.attributes['nic.io'].speed > 1", ERROR, "nothing in the domain nic.io", "driver"),
    (f"A.type == 'gpu' && {AT_LEAST_80GI} && A.index == 0", NO_MATCH, SHORTFALL, "81559Mi"),
    (f"cel.bind(big, {AT_LEAST_80GI}, big)", NO_MATCH, SHORTFALL, "81559Mi"),
    ("cel.bind(c, C, !c.memory.isLessThan(quantity('80Gi')))", NO_MATCH, SHORTFALL, "at least"),
    ("quantity('80Gi').compareTo(C.memory) <= 0", NO_MATCH, SHORTFALL, "at least"),
    ("C.memory.isLessThan(quantity('79Gi'))", NO_MATCH, "663Mi over 79Gi", "at most 81559Mi"),
    ("A.cc.compareTo(semver('8.0.0')) >= 0", NO_MATCH, "cc is 7.5.0, below 8.0.0", "least 7.5.0"),
    ("A.index == 0 || A.type == 'nic'", NO_MATCH, 'index is 3, not 0; type is "gpu", not', "3"),
    ("A.healthy ? A.index < 2 : true", NO_MATCH, "index is 3, not below 2", "at most 3"),
    ("A.type != 'gpu'", NO_MATCH, "which `type != 'gpu'` rules out", "remove it"),
    ("A.index == '3'", NO_MATCH, 'index is 3, an int, and "3" is a string', "compare it with 3"),
    ("'7.5.0' == A.cc", NO_MATCH, "a version", 'semver("7.5.0")'),
    ("A.model.contains('H100')", NO_MATCH, 'model is "Tesla T4", so `model.contains', "change"),
    ("device.driver == 'nic.io'", NO_MATCH, 'driver is "gpu.example.com", not "nic.io"', "ask"),
    ("A.cc >= '7.0'", ERROR, "a version", 'A.cc.compareTo(semver("7.0", true)) >= 0'),
    ("A.cc.isGreaterThan('7.0.0')", REJECTED, "a string", 'pass semver("7.0.0")'),
    ("A.cc in ['7.5.0']", ERROR, "version 7.5.0", "semver("),
    ("C.memory == quantity('16GB')", ERROR, "'16GB' is not a quantity", "no B"),
    ("type(A.type) == string", REJECTED, "cost", "type(x) in [string]"),
    ("A.type", ERROR, "not a bool", '== "gpu"'),
    ("C.memory != quantity('1Gi')", REJECTED, "cost", "C.memory.compareTo(quantity('1Gi')) != 0"),
    ("'8Gi' < C.memory", REJECTED, "compareTo", 'C.memory.compareTo(quantity("8Gi")) > 0'),
    ("A.?model.orValue('').contains('T4')", REJECTED, "cost", "has()"),
    ("device.attributes['gpu.example.com/type'] == 'gpu'", REJECTED, "a map", "A.type"),
    ("device.atributes.x.y", REJECTED, "did you mean `attributes`", "write attributes"),
    ("A.model.toLowerCase() == ''", REJECTED, "did you mean `lowerAscii`", "lowerAscii"),
    ("has(A['type'])", REJECTED, "has() takes a field", '"key" in map'),
    ("device.driver = 'x'", REJECTED, "line 1, column 15", "=="),
    ("true and true", REJECTED, "`and`", "&&"),
    (r"A.model.matches('\d')", REJECTED, r"`\d` is not a valid escape", "raw string"),
]


@pytest.mark.parametrize(
    ("selector", "verdict", "message", "fix"), PUBLIC_MISTAKES + OTHER_MISTAKES
)
def test_mistake(selector, verdict, message, fix):
    judgement = judged(selector)
    assert judgement.verdict is verdict
    assert message in judgement.message
    assert spelt(fix) in judgement.fix


@pytest.mark.parametrize(
    "selector", ["C.memory >= '8Gi'", "C.memory != quantity('1Gi')", "A.cc >= '7.0'", "7 < A.cc"]
)
def test_a_rewritten_comparison_can_be_pasted(selector):
    assert judged(judged(selector).fix.removeprefix("write ")).verdict is Verdict.MATCH


@pytest.mark.parametrize(
    ("file", "selector", "message"),
    [
        ("nvidia-t4-x2", "A.sharingStrategy == 'mps'", "no attribute `sharingStrategy`"),
        ("nvidia-t4-x2", "A.memory >= '16Gi'", "a capacity, not an attribute"),
        ("nvidia-t4-x2", "A.cudaComputeCapability == '7.5.0'", "a version (7.5.0)"),
        ("nvidia-t4-x2", AT_LEAST_80GI.replace("80", "16"), "1Gi short of 16Gi"),
        ("amd-mi300x", AT_LEAST_80GI.replace("80", "192"), "16Mi short of 192Gi"),
        ("nvidia-mig-a100-80gb", "A.profile == '1g.5gb'", 'is "1g.10gb", not "1g.5gb"'),
    ],
)
def test_the_public_mistakes_on_real_slices(file, selector, message):
    documents = yaml.safe_load_all(reference(f"slices/{file}.yaml").read_text())
    specs = [item["spec"] for it in documents for item in it.get("items", [it])]
    devices = [Device.from_slice(it["driver"], entry) for it in specs for entry in it["devices"]]
    assert any(message in judged(selector, device).message for device in devices)


def test_every_explanation_is_one_short_clause():
    grammar = Grammar(seed=2)
    pairs = [grammar.pair() for _ in range(1500)]
    pairs += [
        (f'device.driver ==\n"""{text * 900}"""', grammar.device()) for text in "\n\x1b\ud800"
    ]
    for selector, entry in pairs:
        judgement = judge(selector, device_of(entry))
        for text in (judgement.message, judgement.fix):
            if judgement.verdict is Verdict.MATCH:
                assert not text
            else:
                assert re.fullmatch(r"[^A-Z].{0,298}[^.]", text), selector
                assert text.isprintable()
