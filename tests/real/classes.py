"""InferenceClasses in Modelplane's own fields, some good and some bad."""

import random

from tests.sim.build import xr
from tests.sim.paths import leaves, put

MACHINES = {
    "GKE": {"machineType": "m", "diskSizeGb": 10},
    "EKS": {"instanceType": "m", "diskSizeGb": 10},
    "AKS": {"vmSize": "m", "diskSizeGb": 10},
    "Nebius": {"platform": "p", "preset": "p", "driversPreset": "d"},
    "Vultr": {"plan": "m"},
    "Civo": {"size": "m"},
}
VALUES = [{"string": "s"}, {"version": "x"}, {"bool": False}, {"int": 0}]
EDGES = [None, "", "x" * 32, "x" * 33, "x" * 63, "x" * 64, "x" * 254, True, [], {}, 1.5]
EDGES += [-1, 0, 1, 9, 10, 16, 17, 64, 65]


def generated_classes(count):
    generator = random.Random(1)
    for _ in range(count):
        spec = _plausible(generator)
        if generator.random() < 0.35:
            path = generator.choice([path for path, _ in leaves(spec)])
            put(spec, path, generator.choice(EDGES))
        elif generator.random() < 0.05:
            put(spec, generator.choice(["typo", "devices[0].typo"]), 1)
        yield xr("InferenceClass", "generated", **spec)


def _plausible(generator):
    def chance(probability):
        return generator.random() < probability

    devices = []
    for index in range(generator.choice([1, 1, 1, 2, 2, 3, 0, 17][: 8 if chance(0.2) else 6])):
        device = {
            "name": f"d{0 if chance(0.03) else index}",
            "driver": generator.choice(["gpu.nvidia.com", "gpu.nvidia.com", "dra.cpu"]),
            "count": 1,
            "attributes": {"a": generator.choice(VALUES) | (VALUES[0] if chance(0.05) else {})},
            "capacity": {"c": {"value": "lots"}},
        }
        device |= {"claim": generator.choice(["DRA", "Synthetic"])} if chance(0.3) else {}
        devices.append(device | ({"deviceClassName": "c"} if chance(0.95) else {}))
    if chance(0.15):
        return {"devices": devices}
    provider = generator.choice(list(MACHINES))
    provisioning = {"provider": provider}
    for cloud, machine in MACHINES.items():
        if chance(0.88 if cloud == provider else 0.03):
            accelerator = {"accelerator": {"type": "t", "count": 1}} if chance(0.65) else {}
            provisioning[cloud.lower()] = machine | accelerator
    return {"devices": devices, "provisioning": provisioning}
