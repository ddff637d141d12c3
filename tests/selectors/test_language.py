"""The language by example. These need no oracle; with one, the examples are checked as well."""

import pytest

from function.selectors.judge import admit, compiled, keys_read
from function.selectors.verdict import Judgement, Key, Verdict
from tests.selectors.card import DRIVER, ENTRY, judged, spelt
from tests.selectors.oracle import VERDICTS, ask

MATCHES = [
    'device.driver == "gpu.example.com" && A.type == "gpu" && !has(A.nope)',
    'device.attributes["resource.kubernetes.io"].pcieRoot.startsWith("pci")',
    "!device.allowMultipleAllocations",
    "A.healthy",
    # Equality and order
    "A.index == 3.0 && A.index == 3u && A.index > 2.5",
    'A.index != "3" && A.cc != "7.5.0"',
    '{"a": [1]} == {"a": [1]} && {1: 2}[dyn(1u)] == 2',
    "-7 / 2 == -3 && -7 % 2 == -1 && 1.0 / 0.0 > 1e308",
    # Errors and unknown domains
    "A.nope == 1 || true",
    '["nope", "type"].exists(k, A[k] == "gpu")',
    'has(device.attributes.nope) && device.attributes["other.io"].size() == 0',
    "cel.bind(unused, A.nope, true)",
    # Quantities and versions
    'C.memory.compareTo(quantity("40Gi")) > 0 && C.memory.isLessThan(quantity("80Gi"))',
    'C.memory.add(quantity("361Mi")) == quantity("80Gi")',
    'quantity("1.5k").asInteger() == 1500 && !quantity("1.5Gi").isInteger()',
    'isQuantity("16G") && !isQuantity("16GB") && sign(C.memory.sub(1)) == 1',
    'quantity("500m").asApproximateFloat() == 0.5',
    'A.cc == semver("7.5.0") && A.cc.major() == 7 && A.cc.minor() == 5 && A.cc.patch() == 0',
    'A.driverVersion.compareTo(semver("550.127.08", true)) >= 0',
    'semver("1.0.0-rc.2").isLessThan(semver("1.0.0-rc.10")) && !isSemver("1.0")',
    # Strings and patterns
    'A.model.lowerAscii().matches("^.*t4$") && "é".upperAscii() == "é"',
    'A.model.split(" ") == ["Tesla", "T4"] && A.model.replace("T", "", 1) == "esla T4"',
    'A.model.substring(6) == "T4" && A.model.charAt(0) == "T" && A.model.lastIndexOf("T") == 6',
    '" a ".trim() == "a" && strings.quote("a") == \'"a"\' && dyn(["a", "b"]).join("-") == "a-b"',
    'A.profile.find("[0-9]+gb") == "10gb" && "baab".findAll("a*") == ["", "aa", ""]',
    r'"\x41\101\u00e9" == "AAé" && r"\d".size() == 2 && size(b"é") == 2',
    'int("-7") == -7 && uint(2.9) == 2u && string(1234567.0) == "1.234567e+06" && bool("t")',
    # Lists, sets and comprehensions
    "[1, 2, 3].sum() == 6 && [2, 1].min() == 1 && [1, 2].isSorted() && [4, 5].indexOf(5) == 1",
    "sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])",
    "[1, 2, 3].filter(x, x > 1).map(x, x * 2) == [4, 6] && [1, 2].exists_one(x, x == 2)",
    'A.exists(k, v, k == "index" && v == 3) && [5, 6].all(i, x, x == i + 5)',
    '{"a": 1}.transformMap(k, v, v + 1) == {"a": 2} && [7].transformList(i, x, i) == [0]',
    '["a"].transformMapEntry(i, k, {k: i}) == {"a": 0}',
    'cel.bind(g, A, g.type == "gpu" && g.index == 3)',
    # Optionals
    'A.?nope.orValue("none") == "none" && A[?"type"].hasValue()',
    "A.?nope.or(A.?index).optMap(i, i + 1).value() == 4",
    "[?A.?nope, ?A.?index].size() == 1 && [1, 2].last() == optional.of(2)",
    "type(A.index) in [int]",
]
NO_MATCHES = [
    "A.healthy == 1",
    'A.index in ["a", "b"]',
    '"7.5.0" == A.cc',
    "A.nope == 1 && false",
    '"other.io" in device.attributes',
    'has(device.attributes["other.io"].type)',
    "has(A.type.deeper)",
    'C.memory.isGreaterThan(quantity("81559Mi"))',
    '["nope", "type"].all(k, A[k] == "nic")',
]
ERRORS = [
    "A.nope == 1",
    "!(A.nope == 1)",
    "has(A.nope.deeper)",
    "A.type",
    "A.type && true",
    "A.type > 1",
    'A.cc == "7.5.0"',
    'A.cc in ["7.5.0"] || true',
    'quantity("2") == quantity("1").add(1)',
    "cel.bind(v, A.?cc, v.value().major() == 7)",
    "[1, 2][-1] == 2",
    "A.index / 0 == 1",
    "9223372036854775807 + A.index > 0",
    'A.model.substring(9) == ""',
    'A.model.matches(A.type + "(")',
    "int(A.type) == 1",
]
REJECTIONS = [
    "",
    'A.type = "gpu"',
    r'A.type.matches("\d")',
    "9223372036854775808 > 0",
    "device.driver",
    "dyn(true)",
    "type(A.index) == int",
    "device.driver == 1",
    'device.name == "x"',
    'has(A["type"])',
    'A.type in ["gpu", 1]',
    "A.type.all(c, true)",
    "[2, 1].sort() == [1, 2]",
    'A.model.matches("T(?=4)")',
    'int("x") == 1 || true',
    'C.memory > quantity("1Gi")',
    'C.memory != quantity("1Gi")',
    'A.?model.orValue("").contains("T4")',
    "A.all(a, A.all(b, A.all(c, A.all(d, true))))",
    "true" + " " * 10237,
    '"' + "é" * 5120 + '" != ""',
]
EXAMPLES = {
    **dict.fromkeys(MATCHES, Verdict.MATCH),
    **dict.fromkeys(NO_MATCHES, Verdict.NO_MATCH),
    **dict.fromkeys(ERRORS, Verdict.ERROR),
    **dict.fromkeys(REJECTIONS, Verdict.REJECTED),
    "true" + " " * 10236: Verdict.MATCH,
}


@pytest.mark.parametrize("selector", EXAMPLES, ids=lambda selector: selector[:60])
def test_verdict(selector):
    assert judged(selector).verdict is EXAMPLES[selector]


def test_kubernetes_agrees_with_the_examples():
    answers = ask([(spelt(selector), ENTRY) for selector in EXAMPLES])
    verdicts = [VERDICTS[answer["verdict"]] for answer in answers]
    assert dict(zip(EXAMPLES, verdicts, strict=True)) == EXAMPLES


@pytest.mark.parametrize(
    ("selector", "reason"),
    [
        ('isURL("https://example.com")', "URL functions"),
        ('ip.isCanonical("::1")', "IP functions"),
        ('cidr("10.0.0.0/8").containsIP("10.0.0.1")', "CIDR functions"),
        ("format.dns1123Label().validate(A.type).hasValue()", "format functions"),
        ('"%d".format([1]) == "1"', "format functions"),
        ('duration("1s") > duration("0s")', "time functions"),
        ("google.protobuf.BoolValue{value: true}", "protobuf messages"),
        ('A.map(k, k)[0] == "cc"', "order of a map's keys"),
        ('A.exists(k, A[k] in ["gpu"])', "some orders of a map's keys"),
        ('"a".matches("(?P<é>a)")', "differ from RE2"),
    ],
)
def test_what_we_cannot_tell_is_unjudged(selector, reason):
    judgement = judged(selector)
    assert judgement.verdict is Verdict.UNJUDGED
    assert reason in judgement.message


def test_admission_needs_no_device():
    assert admit(spelt("A.nope == 1")) == Judgement(Verdict.MATCH)
    assert admit("device.driver").verdict is Verdict.REJECTED
    assert admit('isIP("::1")').verdict is Verdict.UNJUDGED


@pytest.mark.parametrize(
    ("selector", "cost"),
    [('A.type == "gpu"', 5), ('A.model.matches("^Tesla")', 18), ("A.all(k, k != '')", 132)],
)
def test_estimated_cost(selector, cost):
    assert compiled(spelt(selector)).cost == cost


@pytest.mark.parametrize(
    ("selector", "names"),
    [
        ('A.a == 1 && A["b"] == 1 && has(A.c) && "d" in A', "abcd"),
        ('A.?a.hasValue() || A[?"b"].hasValue()', "ab"),
        ("cel.bind(g, A, g.a == 1 && cel.bind(h, g, has(h.b)))", "ab"),
        (f'cel.bind(d, "{DRIVER}", cel.bind(k, "a", device.attributes[d][k] == 1))', "a"),
        ("[1].all(x, A.a == x)", "a"),
        ('cel.bind(g, A, [{"a": 1}].all(g, g.a == 1))', ""),
        ('["a"].all(k, A[k] == 1)', ""),
        ("A.a == 1 && nonsense", ""),
    ],
)
def test_keys_read(selector, names):
    assert keys_read(spelt(selector)) == {Key("attributes", DRIVER, name) for name in names}


def test_keys_read_tells_capacities_and_domains_apart():
    assert keys_read('has(device.capacity["a.io"].memory) && device.attributes["b.io"].up') == {
        Key("capacity", "a.io", "memory"),
        Key("attributes", "b.io", "up"),
    }
