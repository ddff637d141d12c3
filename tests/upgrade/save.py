"""Print this version's stored state: python -m tests.upgrade.save > tests/upgrade/VERSION.yaml"""

import json

from tests.rig.files import EXAMPLES, documents
from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.plane import Plane


def states():
    for example in EXAMPLES:
        yield example.name, Plane(*documents(example))
    for provider in PROVIDERS:
        moving = pool(provider, "moving", maxNodeCount=4, replacement={"policy": "CreateFirst"})
        plane = Plane(*fleet(provider, moving, pool(provider, "asking")))
        plane.settle()
        plane.out_of_stock.add("pool/moving/2")
        for name in ("moving", "asking"):
            plane.set(f"spec.nodePools[{name}].className", "large")
        yield f"{provider.source} midway through replacements", plane


if __name__ == "__main__":
    for name, plane in states():
        plane.settle()
        print(f"---\nname: {name}")
        for field, bodies in (("manifests", plane.given), ("composed", plane.composed)):
            print(f"{field}:", *(f"- {json.dumps(body)}" for body in bodies.values()), sep="\n")
