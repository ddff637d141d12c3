"""ResourceSlices for drivers and modes of which no real dump is public. They are modelled on the
drivers' documentation and source, not taken from a node.
"""

from tests.real.nodes import slice_of

DECKHOUSE, NVIDIA = "gpu.deckhouse.io", "gpu.nvidia.com"
MEMORY = "gpu.deckhouse.io/memory"
# An 80 GB H100: the memory slices of each profile, and where it may start.
H100_PROFILES = {"1g.10gb": (1, range(7)), "2g.20gb": (2, (0, 2, 4)), "3g.40gb": (4, (0, 4))}


def typed(**attributes):
    kinds = {str: "string", bool: "bool", int: "int"}
    return {key: {kinds[type(value)]: value} for key, value in attributes.items()}


def _takes(card, slices):
    return [{"counterSet": card, "counters": {f"s{n}": {"value": "1"} for n in slices}}]


def _counters(cards):
    return [{"name": card, "counters": _takes(card, range(8))[0]["counters"]} for card in cards]


def deckhouse_card(
    product="NVIDIA H100 NVL", vendor="nvidia", memory="95830Mi", shared_first=False
):
    card = {"vendor": vendor, "computeAPI": "CUDA", "productName": product, "bareMetal": True}

    def variants(name, slices, size, strategies, **kind):
        base = {"consumesCounters": _takes("card", slices)}
        yield base | {
            "name": name,
            "attributes": typed(**card, **kind),
            "capacity": {MEMORY: {"value": size}},
        }
        percent = {"default": "100", "validRange": {"min": "1", "max": "100", "step": "1"}}
        capacity = {
            "sharePercent": {"value": "100", "requestPolicy": percent},
            MEMORY: {"value": size, "requestPolicy": {"default": "0", "validRange": {"min": "0"}}},
        }
        for strategy in strategies:
            attributes = typed(**card, **kind, sharingStrategy=strategy)
            shared = {"allowMultipleAllocations": True, "capacity": capacity}
            yield base | shared | {"name": f"{name}-{strategy}", "attributes": attributes}

    strategies = ("sgpu",) if vendor == "metax" else ("mps", "ts")
    devices = list(variants("gpu", range(8), memory, strategies, deviceType="physical"))
    cut = {"deviceType": "partition", "partitionTechnology": "MIG", "partitionProfile": "1g.12gb"}
    for start in range(7 if vendor == "nvidia" else 0):
        devices += variants(f"part-{start}", [start], "11008Mi", ["mps"], **cut)
    # kube-scheduler 1.34 tests a capacity request against a slice's first device.
    first = {
        "name": "first",
        "capacity": {"sharePercent": {"value": "100"}, MEMORY: {"value": memory}},
    }
    return slice_of(
        DECKHOUSE, [first, *(devices[::-1] if shared_first else devices)], _counters(["card"])
    )


def nvidia_cards(count=1, architecture="Hopper", memory="81559Mi", profiles=(), vfio=None):
    """With `profiles`, as under dynamic MIG. `vfio` is the PCI id of the passthrough devices."""
    devices, cards = [], [f"gpu-{n}" for n in range(count)]
    for card in cards:
        takes = {"consumesCounters": _takes(card, range(8))} if profiles else {}
        attributes = typed(type="gpu", architecture=architecture)
        devices.append(
            {"name": card, "attributes": attributes, "capacity": {"memory": {"value": memory}}}
            | takes
        )
        for profile in profiles:
            size, starts = H100_PROFILES[profile]
            devices += [
                {
                    "name": f"{card}-mig-{profile.replace('.', '')}-{start}",
                    "attributes": typed(type="mig", architecture=architecture, profile=profile),
                    "consumesCounters": _takes(card, range(start, start + size)),
                }
                for start in starts
            ]
        if vfio:
            devices.append(
                {"name": f"{card}-vfio", "attributes": typed(type="vfio", deviceID=vfio)}
            )
    return slice_of(NVIDIA, devices, _counters(cards) if profiles else None)
