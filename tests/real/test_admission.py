"""A real API server, with the providers' real CRDs, admits all that we write."""

import json
from copy import deepcopy

import pytest

from function.api.inference_class import ClassSpec
from function.api.parse import parse
from function.core.problems import At
from tests.real.classes import generated_classes
from tests.rig.files import EXAMPLES, documents
from tests.rig.kube import ApiError, cluster, where
from tests.rig.programs import GO_TOOLS, ROOT, program, reference
from tests.sim.build import fleet, pool
from tests.sim.clouds import PROVIDERS
from tests.sim.paths import leaves, put
from tests.sim.plane import Plane
from tests.sim.scenarios import SCENARIOS

UPSTREAM = "upstream.example.com"
PLAIN = {body["kind"]: body for body in documents(ROOT / "examples/eks")}


def as_crd(xrd, group=None):
    spec = xrd["spec"]
    (version,) = spec["versions"]
    version = {k: v for k, v in version.items() if k != "referenceable"}
    group = group or spec["group"]
    names = {k: spec["names"][k] for k in ("kind", "plural")}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{names['plural']}.{group}"},
        "spec": {
            "group": group,
            "scope": "Cluster",
            "names": names,
            "versions": [version | {"storage": True}],
        },
    }


@pytest.fixture(scope="module")
def kube():
    program("crossplane-core")
    crds = documents(reference("crds"))
    crds += [
        crd
        for crd in documents(GO_TOOLS / "crds/crossplane")
        if "protection" in crd["spec"]["group"]
    ]
    crds += [as_crd(xrd) for xrd in documents(ROOT / "xrds")]
    crds += [as_crd(xrd, UPSTREAM) for xrd in documents(reference("xrds"))]
    with cluster() as kube:
        kube.define(*crds, *documents(ROOT / "package/function/input.yaml"))
        kube.admitted = set()
        yield kube


def admit(kube, plane):
    """Everything in the plane's last response, and the status with it."""
    reply = plane.reply
    # The spec may be one that the server would refuse, so the status goes on a plain one.
    xr = PLAIN[plane.xr["kind"]] | {"status": reply.status}
    for body in [*reply.resources.values(), *reply.manifests, xr]:
        body = deepcopy(body)
        if body["kind"].startswith("Mutating"):  # This server is 1.34, where they are in beta.
            body["apiVersion"] = "admissionregistration.k8s.io/v1beta1"
        if (text := json.dumps(body, sort_keys=True)) not in kube.admitted:
            if (namespace := where(body)[3]) and namespace not in kube.admitted:
                kube.add_namespace(namespace)
            assert refusal(kube, body) is None
            kube.admitted |= {text, namespace}


def refusal(kube, body):
    try:
        kube.dry_run(body)
    except ApiError as error:
        return str(error)
    return None


def admit_from_start_to_rest(kube, plane):
    for step in (plane.reconcile, plane.settle):
        if not step().fatal:
            admit(kube, plane)


def each_xr(folder):
    objects = [body for body in documents(folder) if body["kind"] in PLAIN]
    return [Plane(*objects, xr=f"{body['kind']}/{body['metadata']['name']}") for body in objects]


def test_the_server_is_strict(kube):
    plane = Plane(*fleet(PROVIDERS[0]))
    kube.add_namespace("modelplane-system")
    body = put(plane.reconcile().resources["pool/gpu/1"], "spec.forProvider.nodeCuont", 1)
    assert "unknown field" in refusal(kube, body)
    assert "unknown field" in refusal(kube, put(plane.xr, "status.poools", []))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_examples(kube, example):
    for plane in each_xr(example):
        assert refusal(kube, plane.xr) is None
        admit_from_start_to_rest(kube, plane)


def test_modelplanes_own_manifests(kube):
    planes = [plane for folder in reference("manifests").glob("*/") for plane in each_xr(folder)]
    assert len(planes) > 50
    for plane in planes:
        assert refusal(kube, plane.xr) is None
        admit_from_start_to_rest(kube, plane)


@pytest.mark.parametrize("folder", sorted({scenario.folder for scenario in SCENARIOS}))
def test_scenarios(kube, folder):
    for scenario in SCENARIOS:
        if scenario.folder == folder:
            admit_from_start_to_rest(kube, scenario.play()[0])


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda provider: provider.source)
def test_every_stage_of_a_replacement(kube, provider):
    plane = Plane(*fleet(provider, pool(provider, maxNodeCount=3)))
    plane.settle()
    plane.machines.stock[provider.machines[1]] = 0
    for path, value in (
        ("className", "large"),
        ("replacement.policy", "CreateFirst"),
        ("className", "small"),
    ):
        plane.set(f"spec.nodePools[gpu].{path}", value)
        admit_from_start_to_rest(kube, plane)


@pytest.mark.parametrize("name", ["eks", "aks", "vultr", "by-name", "claims", "deckhouse"])
def test_hostile_text_in_any_field_stays_text_or_is_refused(kube, name):
    hostile = 'x") || true || ("\\\n{{ .Values }}, язык'
    objects = [body for body in documents(ROOT / "examples" / name) if body["kind"] in PLAIN]
    for index, body in enumerate(objects):
        for path in (path for path, value in leaves(body["spec"]) if isinstance(value, str)):
            edited = deepcopy(objects)
            put(edited[index]["spec"], path, hostile)
            plane = Plane(*edited)
            if (reply := plane.reconcile()).fatal:
                assert reply.fatal.reason != "InternalError"
                continue
            admit(kube, plane)
            for where_, text in leaves(reply.resources):
                if "язык" in str(text) and text != hostile:  # Within a record, or a selector.
                    assert json.dumps(hostile, ensure_ascii=False) in text, (path, where_)


def test_the_compositions_input(kube):
    (composition,) = documents(ROOT / "compositions/inferencecluster.yaml")
    settings = composition["spec"]["pipeline"][0]["input"] | {"metadata": {"name": "input"}}
    assert refusal(kube, settings) is None
    assert refusal(kube, settings | {"ttl": "0s"})


def test_modelplanes_xrd_ours_and_our_models_agree_on_classes(kube):
    (xrd,) = documents(reference("xrds/inferenceclass.yaml"))
    unfired = {text for path, text in leaves(xrd) if path.endswith("[message]")}
    assert len(unfired) == 21
    good = 0
    for body in generated_classes(600):
        theirs = refusal(kube, body | {"apiVersion": f"{UPSTREAM}/v1alpha1"})
        model, _ = parse(ClassSpec, body["spec"], At("class"))
        assert (refusal(kube, body) is None, model is not None) == (theirs is None,) * 2, body
        unfired -= {message for message in unfired if message in (theirs or "")}
        good += theirs is None
    assert unfired == set()
    assert 100 < good < 500


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("spec.cluster", {"source": "Civo", "civo": {"region": "LON1"}}),
        ("spec.cluster.gke.region", "us-east1"),
        ("spec.cluster.gke.clusterName", "other"),
        ("spec.cluster.gke.clusterName", None),
    ],
)
def test_a_clusters_identity_cannot_be_edited(kube, path, value):
    xr = fleet(PROVIDERS[0], name="fixed")[0]
    kube.apply(xr)
    kube.apply(put(deepcopy(xr), "spec.cluster.gke.kubernetesVersion", "1.37"))
    with pytest.raises(ApiError, match=r"immutable|cannot change"):
        kube.apply(put(xr, path, value))
