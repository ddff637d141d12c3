"""No selector takes more than its share of time, memory or stack, or disturbs the process."""

import inspect
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.selectors import judge as judging
from function.selectors.cache import Cache
from function.selectors.device import Device
from function.selectors.judge import admit, judge, keys_read
from function.selectors.verdict import Verdict
from tests.rig.programs import ROOT
from tests.selectors.card import CARD, judged
from tests.selectors.grammar import Grammar
from tests.selectors.hostile import HOSTILE, nested, rebound
from tests.selectors.oracle import device_of


def python(*arguments):
    run = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


@pytest.fixture
def no_cache(monkeypatch):
    monkeypatch.setattr(judging, "_PROGRAMS", Cache(max_bytes=0))
    monkeypatch.setattr(judging, "_JUDGEMENTS", Cache(max_bytes=0))


@pytest.fixture
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def test_hostile_selectors_get_their_verdict_in_512_mib():
    verdicts = python("-m", "tests.selectors.hostile", *HOSTILE)
    expected = {name: verdict for name, (_, verdict) in HOSTILE.items()}
    assert dict(zip(HOSTILE, verdicts, strict=True)) == expected


@pytest.mark.parametrize(
    "selector",
    [
        nested("(", "true", ")", 62),
        nested("[", "A.index", "]", 58) + ".size() == 1",
        nested("[1].all(x, ", "true", ")", 30),
        f"cel.bind(x, {nested('[', 'A.index', ']', 27)}, {nested('[', 'x', ']', 30)}.size() == 1)",
        rebound("A.index", "x + 1", 12, "x == 15"),
        " && ".join(["device.driver != ''"] * 400),
    ],
    ids=lambda selector: selector[:24],
)
def test_what_is_within_the_limits_fits_the_default_stack(selector):
    assert judged(selector).verdict is Verdict.MATCH


def test_a_caller_that_is_short_of_stack_gets_no_exception_and_spoils_no_cache():
    selector = nested("[", "device.driver", "]", 50) + ".size() == 1"

    def from_depth(frames):
        return from_depth(frames - 1) if frames else judge(selector, CARD)

    room = sys.getrecursionlimit() - len(inspect.stack(context=0))
    assert from_depth(room - 80).verdict is Verdict.UNJUDGED
    assert from_depth(0).verdict is Verdict.MATCH


@given(st.text(st.characters()))
def test_any_text_gets_a_verdict(text):
    admission = admit(text)
    if admission.verdict is not Verdict.MATCH:
        assert judge(text, CARD) == admission
        assert not keys_read(text)


def test_the_value_modules_do_not_load_cel_python():
    modules = "from function.selectors import device, literal, quantity, semver, verdict"
    loaded = python("-c", f"{modules}; import sys; print(*sys.modules)")
    assert not {"celpy", "lark", "re2"} & set(loaded)


def test_judging_prints_nothing_and_leaves_the_recursion_limit():
    script = """if True:
        import sys
        before = sys.getrecursionlimit()
        from function.selectors.judge import admit
        print(admit("'a'.matches('(')").verdict, sys.getrecursionlimit() - before)
    """
    assert python("-c", script) == ["SelectorRejected", "0"]


@pytest.mark.usefixtures("no_cache")
def test_judging_logs_nothing(caplog):
    with caplog.at_level(logging.DEBUG):
        assert judged("A.index + 1 == 4 && A.model.size() > 0").verdict is Verdict.MATCH
    assert not caplog.records


@pytest.mark.usefixtures("frequent_switches")
def test_threads_and_caches_change_no_judgement(request):
    grammar = Grammar(seed=3)
    selectors = [grammar.selector() for _ in range(100)]
    devices = [device_of(grammar.device()) for _ in range(4)]
    pairs = [(selector, device) for selector in selectors for device in devices] * 2
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(lambda pair: judge(*pair), pairs))
    request.getfixturevalue("no_cache")
    assert together == [judge(*pair) for pair in pairs]


def test_steps_grow_with_the_work():
    few, many = (judged(f"{[*range(n)]}.all(x, x >= 0)").steps for n in (10, 1000))
    assert 10 < few < 100
    assert 1000 < many < 10_000


def test_the_cache_tells_apart_devices_that_python_holds_equal():
    flag, count = (Device("d", {"x": value}, {}) for value in (True, 1))
    assert judged("A.x == 1", flag).verdict is Verdict.NO_MATCH
    assert judged("A.x == 1", count).verdict is Verdict.MATCH


def test_a_full_cache_drops_what_was_used_longest_ago():
    cache, computed = Cache(max_bytes=10), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key), weigh=lambda _: 5)
    assert computed == list("abcb")
