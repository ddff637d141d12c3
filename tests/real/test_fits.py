"""Our "fits" against the real scheduler's, on generated claims and pools.

The scheduler is given a claim that is written here, not by us, since we write none for what does
not fit. Where we say that it fits, our own template has to bind as well.
"""

import random
from collections import Counter

from tests.real.cards import H100_PROFILES, nvidia_cards, typed
from tests.real.nodes import pod, slice_of
from tests.sim.build import device, existing, xr
from tests.sim.plane import Plane

CASES = 300
GPU, FPGA, CPU = "gpu.nvidia.com", "fpga.example.com", "dra.cpu"
INSTALLED = {
    GPU: f'device.driver == "{GPU}" && device.attributes["{GPU}"].type == "gpu"',
    "mig.nvidia.com": f'device.driver == "{GPU}" && device.attributes["{GPU}"].type == "mig"',
    FPGA: f'device.driver == "{FPGA}"',
    CPU: f'device.driver == "{CPU}"',
}
API = {"apiVersion": "resource.k8s.io/v1"}


def request(driver, cel="true", through=None, **fields):
    """In our form, with what the hand-written form needs beside it."""
    return {
        "selectors": [{"cel": f'device.driver == "{driver}" && {cel}'}],
        **fields,
    }, through or driver


def mixed_cards(pick):
    """Several kinds of GPU and of another device, so that a greedy match goes wrong."""
    entries, gpus, fpgas = [], [], []
    for n, memory in enumerate(
        pick.sample(["15Gi", "23034Mi", "40Gi", "81559Mi"], pick.randint(1, 3))
    ):
        count = pick.randint(1, 3)
        entries.append(device(GPU, f"gpu{n}", count=count, capacity={"memory": memory}))
        gpus += [
            d | {"name": f"{d['name']}-{n}"}
            for d in nvidia_cards(count, memory=memory)["spec"]["devices"]
        ]
    for n in range(pick.randint(0, 2)):
        count = pick.randint(1, 2)
        entries.append(device(FPGA, f"fpga{n}", count=count, attributes={"bus": n}))
        fpgas += [{"name": f"fpga-{n}-{i}", "attributes": typed(bus=n)} for i in range(count)]
    if pick.random() < 0.3:
        requests = [request(FPGA, count=pick.randint(1, 2)) for _ in range(pick.randint(1, 2))]
        return entries, [slice_of(GPU, gpus), slice_of(FPGA, fpgas)], requests, f"{FPGA}/bus"
    requests = []
    for _ in range(pick.randint(1, 3)):
        size, side = (
            pick.choice(["16Gi", "24Gi", "40Gi", "80Gi"]),
            pick.choice([">= 0", "< 0", "<= 0"]),
        )
        cel = f'device.capacity["{GPU}"].memory.compareTo(quantity("{size}")) {side}'
        requests.append(
            request(GPU, pick.choice([cel, cel, "true"]), count=pick.choice([1, 1, 1, 2, 3]))
        )
    return entries, [slice_of(GPU, gpus), slice_of(FPGA, fpgas)], requests, None


def cut_cards(pick):
    count = pick.randint(1, 2)
    attributes = {"productName": "NVIDIA H100 80GB HBM3"}
    entry = device(GPU, count=count, attributes=attributes, partitions=list(H100_PROFILES))
    requests = [
        request(
            GPU,
            f'device.attributes["{GPU}"].profile == "{profile}"',
            "mig.nvidia.com",
            partition=profile,
            count=pick.randint(1, 3),
        )
        for profile in pick.sample(list(H100_PROFILES), pick.randint(1, 2))
    ]
    requests += [request(GPU)] * (pick.random() < 0.3)
    return [entry], [nvidia_cards(count, profiles=H100_PROFILES)], requests, None


def cores(pick):
    groups, each = pick.randint(1, 2), pick.choice([6, 14])
    entry = device(CPU, "cpu", count=groups, capacity={"cpu": str(each)})
    published = {
        "allowMultipleAllocations": True,
        "capacity": {"dra.cpu/cpu": {"value": str(each)}},
    }
    devices = [{"name": f"numa-{n}", **published} for n in range(groups)]
    requests = [
        request(CPU, capacity={"dra.cpu/cpu": str(pick.choice([2, 4, 5, 8, 12]))})
        for _ in range(pick.randint(1, 3))
    ]
    # kube-scheduler 1.34 tests every request against what is left of a slice's first device.
    return [entry], [slice_of(CPU, [group]) for group in devices], requests, None


def by_hand(name, requests, attribute):
    written = [
        {
            "name": f"r{n}",
            "exactly": {
                "deviceClassName": through,
                "count": ask.get("count", 1),
                "selectors": [{"cel": {"expression": ask["selectors"][0]["cel"]}}],
                **({"capacity": {"requests": ask["capacity"]}} if "capacity" in ask else {}),
            },
        }
        for n, (ask, through) in enumerate(requests)
    ]
    devices = {
        "requests": written,
        "constraints": [{"matchAttribute": attribute}] if attribute else [],
    }
    metadata = {"name": name, "namespace": "default"}
    return API | {
        "kind": "ResourceClaimTemplate",
        "metadata": metadata,
        "spec": {"spec": {"devices": devices}},
    }


def test_a_claim_fits_exactly_when_the_scheduler_binds_it(scheduler):
    for name, cel in INSTALLED.items():
        spec = {"selectors": [{"cel": {"expression": cel}}]}
        scheduler.kube.apply(
            API | {"kind": "DeviceClass", "metadata": {"name": name}, "spec": spec}
        )
    pick, tally = random.Random(1), Counter()
    for number in range(CASES):
        kind = (mixed_cards, mixed_cards, cut_cards, cores)[number % 4]
        entries, slices, requests, attribute = kind(pick)
        asks = [{"name": f"r{n}", **ask} for n, (ask, _) in enumerate(requests)]
        claim = {"name": f"ours-{number}", "devices": asks, "matchAttribute": attribute}
        reply = Plane(
            *existing(xr("InferenceClass", "node", devices=entries), claims=[claim])
        ).reconcile()
        assert "SelectorUnjudged" not in reply.reasons
        ours = [body for body in reply.manifests if body["metadata"]["name"] == claim["name"]]

        pods = []
        for template in (by_hand(f"theirs-{number}", requests, attribute), *ours):
            scheduler.kube.create(template)
            there = scheduler.add_node("node", *slices)
            pods.append(scheduler.kube.create(pod(template["metadata"]["name"], **there)))
        assert [bool(scheduler.outcome(each)) for each in pods] == (
            [True, True] if ours else [False]
        ), claim
        tally[kind.__name__, bool(ours)] += 1
        for each in pods:  # Else each new node would have every waiting pod tried again.
            scheduler.kube.delete("v1", "Pod", each["metadata"]["name"], gracePeriodSeconds=0)
    assert len(tally) == 6
    assert min(tally.values()) >= 15
