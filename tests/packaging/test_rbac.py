"""Crossplane composes a published class under its own account, with our ClusterRole only."""

from contextlib import contextmanager

import pytest

from tests.packaging.control_plane import Launcher
from tests.packaging.manual import follow, run
from tests.rig.crossplane import CONTROLLERS, NAMESPACE, crossplane, function, register
from tests.rig.files import documents, parsed, save
from tests.rig.kube import cluster, is_true, where
from tests.rig.network import loopback_only
from tests.rig.programs import GO_TOOLS, GPUPOOLS, ROOT, program

RBAC = "rbac.authorization.k8s.io/v1"
AGGREGATE = {"rbac.crossplane.io/aggregate-to-crossplane": "true"}
MANAGE = "get list watch create update patch delete"
# The access that the Helm chart of Crossplane 2.3.4 gives the core: groups, resources, verbs.
CHART = [
    ([""], "events", "create update patch delete"),
    ([""], "secrets configmaps", MANAGE),
    ([""], "serviceaccounts services", "*"),
    (["apps"], "deployments", MANAGE),
    (["coordination.k8s.io"], "leases", MANAGE),
    (["apiextensions.k8s.io"], "customresourcedefinitions customresourcedefinitions/status", "*"),
    (["admissionregistration.k8s.io"], "validatingwebhookconfigurations", MANAGE),
    (["admissionregistration.k8s.io"], "mutatingwebhookconfigurations", MANAGE),
    (
        [f"{group}.crossplane.io" for group in ("apiextensions", "ops", "pkg", "protection")],
        "*",
        "*",
    ),
]


def rbac(kind, name, labels=None, **fields):
    metadata = {"name": name, "labels": labels or {}}
    return {"apiVersion": RBAC, "kind": kind, "metadata": metadata, **fields}


def core_kubeconfig(kube):
    """Make the core's service account, with the chart's access, and a kubeconfig for it."""
    account = {"name": "crossplane", "namespace": NAMESPACE}
    rules = [{"apiGroups": g, "resources": r.split(), "verbs": v.split()} for g, r, v in CHART]
    aggregation = {"clusterRoleSelectors": [{"matchLabels": AGGREGATE}]}
    binding = {
        "roleRef": {"kind": "ClusterRole", "name": "crossplane"},
        "subjects": [{"kind": "ServiceAccount", **account}],
    }
    kube.add_namespace(NAMESPACE)
    kube.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": account})
    kube.apply(rbac("ClusterRole", "chart", AGGREGATE, rules=rules))
    kube.apply(rbac("ClusterRole", "crossplane", aggregationRule=aggregation))
    kube.apply(rbac("ClusterRoleBinding", "crossplane", **binding))
    kube.wait(lambda: kube.get(RBAC, "ClusterRole", "crossplane")["rules"])
    path = kube.path("v1", "ServiceAccount", "crossplane", NAMESPACE)
    token = kube.request("POST", f"{path}/token", {"spec": {}})["status"]["token"]
    (config,) = parsed(kube.kubeconfig_text())
    config["users"][0]["user"] = {"token": token}
    return save(kube.folder / "core.kubeconfig", config)


@contextmanager
def control_plane(*roles):
    """The core under its own account, and the RBAC manager, which lets it at the XRs."""
    manager = [program("crossplane-core"), "rbac", "start"]
    controllers = (*CONTROLLERS, "clusterrole-aggregation")
    with loopback_only(), cluster(controllers=controllers) as kube:
        for role in roles:
            kube.apply(role)
        kube.define(*documents(GO_TOOLS / "crds/crossplane"))
        with (
            kube.running("rbac-manager", manager),
            crossplane(Launcher(kube, core_kubeconfig(kube))),
            function(kube, register(kube)),
        ):
            for composition in documents(ROOT / "compositions"):
                kube.apply(composition)
            kube.define(*documents(ROOT / "xrds"))
            yield kube


@pytest.fixture
def classes():
    (whole,) = documents(ROOT / "examples/publish")
    (shared,) = documents(ROOT / "examples/shares/classes.yaml")
    shared["spec"]["devices"][0]["sharing"] = ["MPS"]
    shared["spec"]["publish"] = whole["spec"]["publish"]
    return [whole, shared]


def test_with_our_role_everything_is_composed_and_withdrawn(classes, tmp_path):
    rendered = parsed(run(GPUPOOLS, "render", save(tmp_path / "classes.yaml", *classes)))
    emitted = [item for item in rendered if item["kind"] != "InferenceClass"]
    (role,) = documents(ROOT / "package/install/rbac.yaml")
    with control_plane(role) as kube:
        used = {kube.path(*where(item)[:2]).rpartition("/")[2] for item in emitted}
        assert used == {resource for rule in role["rules"] for resource in rule["resources"]}
        assert follow("Missing permissions", ROOT, kube) == "yes\n"

        for xr in classes:
            kube.apply(xr)
        kube.wait(lambda: all(kube.exists(*where(item)) for item in emitted))
        kube.wait(lambda: all(is_true(kube.get(*where(xr)), "Ready") for xr in classes))

        # Deleting the XRs would leave the work to the garbage collector, which may do anything.
        for xr in classes:
            kube.patch(where(xr), {"spec": {"publish": None}})
        kube.wait(lambda: not any(kube.exists(*where(item)) for item in emitted))


def test_without_our_role_nothing_is_composed(classes):
    with control_plane() as kube:
        kube.apply(classes[0])
        # The XR reports its timeout two minutes later. The log has the cause at once.
        kube.wait(lambda: "resource.k8s.io is forbidden" in kube.log("crossplane"))
        assert kube.items("resource.k8s.io/v1", "DeviceClass") == []
        with pytest.raises(AssertionError, match=r"^no\b"):
            follow("Missing permissions", ROOT, kube)
