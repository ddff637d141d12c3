import pytest

from tests.sim.paths import get
from tests.sim.scenarios import SCENARIOS


@pytest.mark.parametrize("scenario", SCENARIOS, ids=str)
def test_scenario(scenario):
    case, (plane, before) = scenario.case, scenario.play()
    reply = plane.settle() if case.get("settle") else plane.reconcile()

    assert (reply.fatal and reply.fatal.reason) == case.get("fatal")
    expected = sorted(case.get("problems", []))
    shown = {"Error", "Warning"} | {line.split()[0] for line in expected}
    found = [f"{p['severity']} {p['reason']} {p['field']}".strip() for p in reply.problems]
    assert sorted(line for line in found if line.split()[0] in shown) == expected

    text = " ".join(result.message for result in reply.response.results)
    assert [phrase for phrase in case.get("says", []) if phrase not in text] == []
    outputs = reply.resources | {"status": reply.status}
    for target, value in case.get("has", {}).items():
        key, _, path = target.partition(" ")
        assert get(outputs[key], path.replace("~", "spec.forProvider")) == value, target
    assert set(case.get("lacks", [])).isdisjoint(reply.resources)
    for key in case.get("keeps", []):
        assert reply.resources[key] == before[key]
    if reply.fatal or any(line.startswith("Error") for line in found):
        assert not reply.ready
