"""Quantities, versions, devices and string literals."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from function.selectors.device import Device
from function.selectors.judge import judge
from function.selectors.literal import cel_string
from function.selectors.quantity import Quantity
from function.selectors.semver import Version
from function.selectors.verdict import Verdict


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("80Gi", 80 * 2**30),
        ("1.5Ki", 1536),
        ("80G", 80 * 10**9),
        ("-500m", Fraction(-1, 2)),
        ("+.5k", 500),
        ("1E", 10**18),
        ("1E3", 1000),
        ("1e-20", Fraction(1, 10**9)),
        ("9Ei", 2**63 - 1),
        ("Gi", 0),
    ],
)
def test_a_quantity_has_kubernetes_value_and_keeps_its_spelling(text, value):
    quantity = Quantity.parse(text)
    assert (quantity.value, str(quantity)) == (value, text)


@pytest.mark.parametrize(
    "text", ["", "16GB", "1K", "1 Gi", "1Gi\n", "1e", "1.2.3", "Ei", "٣", "1e999999999", "9" * 9999]
)
def test_not_a_quantity(text):
    with pytest.raises(ValueError, match=r"not a quantity|digits"):
        Quantity.parse(text)


def test_quantities_compare_by_amount():
    assert {Quantity.parse("1Gi"), Quantity.parse("1024Mi")} == {Quantity.of(2**30)}
    assert Quantity.parse("1G") < Quantity.parse("1Gi") <= Quantity.parse("1024Mi")


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (4, "4"), (361 * 2**20, "361Mi"), (2**30, "1Gi"), (Fraction(3, 2), "1500m")],
)
def test_a_computed_quantity_is_short(value, text):
    assert str(Quantity.of(value)) == text


@given(st.integers(), st.sampled_from([1, 2**20, 2**60, Fraction(1, 10**9)]))
def test_a_computed_quantity_reads_back(count, unit):
    assert Quantity.parse(str(Quantity.of(count * unit))).value == count * unit


def test_versions_are_ordered_as_semver_says():
    texts = ["1.0.0-2", "1.0.0-10", "1.0.0-a", "1.0.0-a.1", "1.0.0-b", "1.0.0", "1.9.0", "1.10.0+x"]
    assert [str(version) for version in sorted(map(Version.parse, reversed(texts)))] == texts
    assert len({Version.parse("1.0.0+a"), Version.parse("1.0.0+b")}) == 1


@pytest.mark.parametrize(
    "text", ["", "7.5", "v1.0.0", "550.127.08", "6.19.14.31400000", "1.0.0-01", f"{2**64}.0.0"]
)
def test_not_a_version(text):
    with pytest.raises(ValueError, match="not a semantic version"):
        Version.parse(text)


def test_a_device_is_read_from_a_slice():
    entry = {
        "name": "gpu-0",
        "allowMultipleAllocations": True,
        "attributes": {"a.io/up": {"bool": False}, "n": {"int": 0}, "v": {"version": "1.2.3"}},
        "capacity": {"cores": {"value": 4}},
    }
    attributes = {"v": Version(1, 2, 3), "n": 0, "a.io/up": False}
    expected = Device("d", attributes, {"cores": Quantity.of(4)}, allow_multiple_allocations=True)
    assert {Device.from_slice("d", entry)} == {expected}


@pytest.mark.parametrize(
    ("section", "fields"),
    [
        ("attributes", {"version": "6.19.14.31400000"}),
        ("attributes", {"version": 7.5}),
        ("attributes", {"int": True}),
        ("attributes", {"int": 2**63}),
        ("attributes", {"string": "x" * 65}),
        ("attributes", {"string": "x", "int": 1}),
        ("attributes", {}),
        ("attributes", "x"),
        ("capacity", {"value": "16GB"}),
        ("capacity", {}),
    ],
)
def test_an_invalid_value_is_refused_by_its_key(section, fields):
    with pytest.raises(ValueError, match=rf"{section}\[culprit\]"):
        Device.from_slice("d", {section: {"culprit": fields}})


@given(st.text() | st.text(st.sampled_from("\"'\\\n\r|x0 \ud800")))
def test_quoted_text_stays_text(text):
    selector = f"device.driver == {cel_string(text)}"
    assert selector.isascii()
    assert judge(selector, Device(text, {}, {})).verdict is Verdict.MATCH
