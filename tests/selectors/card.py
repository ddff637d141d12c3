"""The device that the examples are judged on, and the shorthand that they are written in."""

import re

from function.selectors.device import Device
from function.selectors.judge import judge

DRIVER = "gpu.example.com"
ENTRY = {
    "driver": DRIVER,
    "attributes": {
        "type": {"string": "gpu"},
        "model": {"string": "Tesla T4"},
        "architecture": {"string": "Turing"},
        "profile": {"string": "1g.10gb"},
        "index": {"int": 3},
        "healthy": {"bool": True},
        "cc": {"version": "7.5.0"},
        "driverVersion": {"version": "550.127.8"},
        "resource.kubernetes.io/pcieRoot": {"string": "pci0000:00"},
    },
    "capacity": {"memory": {"value": "81559Mi"}},
}
CARD = Device.from_slice(DRIVER, ENTRY)


def spelt(shorthand, driver=DRIVER):
    """`A` is the attributes of the driver's domain, and `C` its capacities."""
    sections = {"A": "attributes", "C": "capacity"}
    return re.sub(r"\b[AC]\b", lambda name: f'device.{sections[name[0]]}["{driver}"]', shorthand)


def judged(shorthand, device=CARD):
    return judge(spelt(shorthand, device.driver), device)
