"""package/providers activates the managed kinds that the function needs, and no others."""

import re

import pytest

from function.cli import documents as reader
from function.cli.reconcile import World
from tests.rig.files import EXAMPLES, documents, save
from tests.rig.programs import ROOT, reference

PROVIDERS = ROOT / "package/providers"
FILES = sorted(path.stem for path in PROVIDERS.iterdir())
FOUND_BY_LABEL = ("clusterName", "clusterId", "subnets")


def activated(name):
    *_, policy = documents(PROVIDERS / f"{name}.yaml")
    return set(policy["spec"]["activate"])


@pytest.fixture(scope="module")
def crds():
    found = documents(reference("crds"))
    return {(crd["spec"]["group"], crd["spec"]["names"]["kind"]): crd for crd in found}


@pytest.fixture(scope="module")
def needs(crds, tmp_path_factory):
    """Each example's InferenceCluster, as written and naming no cluster, with its kinds."""
    found, scratch = [], tmp_path_factory.mktemp("examples") / "example.yaml"
    for example in EXAMPLES:
        for objects in (documents(example), unnamed(documents(example))):
            for result in World(reader.read([str(save(scratch, *objects))])).reconcile():
                if result.xr.kind.kind == "InferenceCluster":
                    found.append((result.xr.body["spec"], managed_kinds(result.result, crds)))
    return found


def unnamed(objects):
    for xr in (item for item in objects if item["kind"] == "InferenceCluster"):
        cluster = xr["spec"]["cluster"]
        for field in FOUND_BY_LABEL:
            cluster[cluster["source"].lower()].pop(field, None)
    return objects


def managed_kinds(result, crds):
    kinds = {(lookup.kind.group, lookup.kind.kind) for lookup in result.lookups.values()}
    for body in result.resources.values():
        kind = (body["apiVersion"].partition("/")[0], body["kind"])
        kinds |= {kind, *selected_by(body, crds.get(kind))}
    # A provider's configs are plain CRDs, which need no activation.
    managed = (k for k in kinds if ".m." in k[0] and k[1] != "ProviderConfig")
    return {crds[k]["metadata"]["name"] if k in crds else crd_name(*k) for k in managed}


def selected_by(body, crd):
    """The kinds that the provider lists to resolve a selector. Only its description says which."""
    for field in body["spec"].get("forProvider", ()):
        if field.endswith("Selector"):
            spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
            about = spec["properties"]["forProvider"]["properties"][field]["description"]
            kind, service = re.search(r"(\w+)(?: in (\w+))? to populate", about).groups()
            own, _, family = crd["spec"]["group"].partition(".")
            yield f"{service or own}.{family}", kind


def crd_name(group, kind):
    """For the few kinds that the reference data lacks."""
    return f"{kind.lower().removesuffix('s')}s.{group}"


def files_for(spec):
    """What the manual says to apply."""
    files = {"kubernetes", spec["cluster"]["source"].lower()} - {"existing"}
    return files | ({"helm"} if spec.get("dra", {}).get("installDrivers") else set())


def test_the_policies_activate_what_each_example_needs(needs):
    for spec, kinds in needs:
        assert kinds - set().union(*map(activated, files_for(spec))) == set()


def test_the_policies_activate_nothing_else(needs):
    for name in FILES:
        needed = {kind for spec, kinds in needs if name in files_for(spec) for kind in kinds}
        assert activated(name) - needed == set()


@pytest.mark.parametrize("name", FILES)
def test_each_activated_kind_has_its_provider_in_the_same_file(name):
    *providers, _ = documents(PROVIDERS / f"{name}.yaml")
    packages = {re.search(r"/provider-(.+):v", p["spec"]["package"])[1] for p in providers}
    for kind in activated(name):
        # ec2.aws is served by provider-aws-ec2, and mk8s.nebius by provider-nebius.
        group = kind.partition(".m.")[0].split(".")[1:]
        assert packages & {group[-1], "-".join(reversed(group))}, kind
