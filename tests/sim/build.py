"""Small manifests to start a test from."""

import json
from copy import deepcopy
from functools import cache

from click.testing import CliRunner

from function.main import gpupools

API = "modelplane.ai/v1alpha1"


def xr(kind, name, **spec):
    return {"apiVersion": API, "kind": kind, "metadata": {"name": name}, "spec": spec}


@cache
def _from_catalogue(source, machine):
    result = CliRunner().invoke(gpupools, ["class", "new", source, machine, "-o", "json"])
    return json.loads(result.stdout)["items"][0]["spec"]


def class_of(source, machine, name):
    return xr("InferenceClass", name, **deepcopy(_from_catalogue(source, machine)))


def pool(provider, name="gpu", class_name="small", **fields):
    zones = {"zones": list(provider.zones)} if provider.zones else {}
    return {"name": name, "className": class_name, **zones, **fields}


def fleet(provider, *pools, name="prod", **spec):
    """A cluster, and the classes `small` and `large`."""
    block = provider.cluster | {"kubernetesVersion": "1.36"}
    source = {"source": provider.source, provider.source.lower(): block}
    return [
        xr(
            "InferenceCluster", name, cluster=source, nodePools=[*pools] or [pool(provider)], **spec
        ),
        class_of(provider.source, provider.machines[0], "small"),
        class_of(provider.source, provider.machines[1], "large"),
    ]


def existing(*classes, version="1.36", **spec):
    """A cluster with one pool for each class, named after it, and those classes."""
    block = {"secretRef": {"name": "kubeconfig"}, "kubernetesVersion": version}
    pools = [{"name": c["metadata"]["name"], "className": c["metadata"]["name"]} for c in classes]
    spec = {"cluster": {"source": "Existing", "existing": block}, "nodePools": pools} | spec
    return [xr("InferenceCluster", "lab", **spec), *classes]


def device(driver, name="gpu", attributes=None, capacity=None, **fields):
    """Attributes by their Python type. A version is a tuple of one string."""
    kinds = {str: "string", int: "int", bool: "bool", tuple: "version"}
    typed = {
        key: {kinds[type(value)]: value[0] if isinstance(value, tuple) else value}
        for key, value in (attributes or {}).items()
    }
    sizes = {key: {"value": value} for key, value in (capacity or {}).items()}
    base = {"name": name, "driver": driver, "deviceClassName": driver}
    return base | {"attributes": typed, "capacity": sizes} | fields
