"""Print this version's state at the worst moment, with the real pools behind it.

python -m tests.upgrade.save_midway > tests/upgrade/midway/VERSION.yaml
"""

import json
from dataclasses import asdict

from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import get
from tests.sim.plane import Plane


def midway(provider):
    """Two successors are being made with no stock, and one pool is being deleted first."""
    tags = {"tags": {"team": "a"}} if provider.zones else {}
    entries = [
        pool(provider, "approved", nodeCount=3, **tags),
        pool(provider, "grown", maxNodeCount=8, replacement={"policy": "CreateFirst"}),
        pool(provider, "first", nodeCount=2, replacement={"policy": "DeleteFirst"}),
        pool(provider, "steady", maxNodeCount=8, replacement={"policy": "DeleteFirst"}, **tags),
    ]
    plane = Plane(*fleet(provider, *entries))
    plane.set("spec.cluster.access", {"providerConfigRef": {"name": "prod"}})
    plane.settle()
    for name in ("grown", "steady"):
        plane.autoscale(f"pool/{name}/1", 5)
    plane.set("spec.nodePools[approved].className", "large")
    plane.settle()
    plane.machines.stock[provider.machines[1]] = 0
    token = get(plane.status_of("approved"), "replacement.token")
    plane.set("spec.nodePools[approved].replacement.approve", token)
    for name in ("grown", "first"):
        plane.set(f"spec.nodePools[{name}].className", "large")
    plane.wait(1)
    return plane


if __name__ == "__main__":
    for provider in PROVIDERS:
        plane = midway(provider)
        print(f"---\nname: {provider.source}\nnow: {plane.machines.now}")
        for field, bodies in {
            "manifests": plane.given.values(),
            "composed": plane.composed.values(),
            "dying": plane.dying,
            "real": map(asdict, plane.machines.pools),
        }.items():
            print(f"{field}:", *(f"- {json.dumps(body)}" for body in bodies), sep="\n")
