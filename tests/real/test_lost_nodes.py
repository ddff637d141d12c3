"""The ways to lose a pool that depend on what real Crossplane, provider-kubernetes and Kubernetes
do, all at their default poll intervals. Each test goes on from where the last one ended.
"""

from copy import deepcopy

import pytest

from tests.real.life import ENTRY, GKE, HOME, OBJECT, living
from tests.rig.kube import ApiError, is_true, where
from tests.sim.build import fleet, pool
from tests.sim.paths import get, put

STOCK_OUT = 'async create failed: NodePool was created in the error state "ERROR"'
REPLACEMENT = "schedulablePools[gpu].replacement"
OTHERS = ("protected", "orphan", "stray")


@pytest.fixture(scope="module")
def life():
    gpu = pool(GKE, nodeCount=2, replacement={"policy": "CreateFirst"})
    manifests = fleet(GKE, gpu, *(pool(GKE, name) for name in OTHERS))
    put(manifests[0], "spec.cluster.gke.clusterName", None)
    with living(*manifests) as life:
        strict = {"pod-security.kubernetes.io/enforce": "restricted"}
        life.workload.patch(("v1", "Namespace", "kube-system"), {"metadata": {"labels": strict}})
        for body in (life.small, life.large, life.xr):
            life.until(lambda body=body: life.control.apply(body))
        life.provide(1, nodes=2)
        for name in OTHERS:
            life.provide(1, nodes=1, name=name)
        life.until_ready()
        yield life


def probes(life):
    objects = life.control.items(*OBJECT, HOME)
    return [body for body in objects if "probe" in body["metadata"]["name"]]


def test_a_wrong_name_for_the_cluster_is_an_error_that_can_be_corrected(life):
    found = {"atProvider": {"cluster": "projects/acme/locations/us-central1/clusters/prod"}}
    life.control.set_status(where(life.pools()[1]), found)
    life.edit("spec.cluster.gke.clusterName", "staging")
    life.until(lambda: "ClusterMismatch" in str(life.status("conditions")))
    life.edit("spec.cluster.gke.clusterName", "prod")
    life.until_ready()
    assert (list(life.pools()), life.dying()) == ([1], set())
    with pytest.raises(ApiError, match="cannot change"):
        life.control.apply(put(deepcopy(life.xr), "spec.cluster.gke.clusterName", "staging"))


def test_a_stock_out_keeps_the_old_pool_and_its_error(life):
    life.edit(f"{ENTRY}.className", "large")
    successor = life.until(lambda: life.pools().get(2))
    failed = {"status": "False", "reason": "AsyncCreateFailure", "message": STOCK_OUT}
    failed |= {"type": "LastAsyncOperation", "lastTransitionTime": "2026-01-01T00:00:00Z"}
    life.control.set_status(where(successor), {"conditions": [failed]})
    life.until(lambda: life.status("schedulablePools[gpu].error"))

    life.provide(2, nodes=2)
    life.until(lambda: life.status(f"{REPLACEMENT}.readyNodes") == 0)
    life.reconciles(2)
    assert (life.dying(), life.phase(), is_true(life.live(), "Ready")) == (
        set(),
        "Replacing",
        False,
    )
    assert life.status("schedulablePools[gpu].error") == STOCK_OUT


def test_the_probe_completes_the_hand_over_once_all_the_nodes_appear(life):
    life.add_nodes(1, range(2))
    life.add_nodes(2, [0])
    life.until(lambda: life.status(f"{REPLACEMENT}.readyNodes") == 1)
    assert life.dying() == set()
    life.add_nodes(2, [1])
    life.finish_deleting(1)
    life.until_ready()
    life.until(
        lambda: not (probes(life) or life.workload.items("apps/v1", "DaemonSet", "kube-system"))
    )
    assert "Deleting pool/gpu/1: its successor has the 2 node(s)" in life.events("Replaced")


def test_if_the_cluster_refuses_the_probe_a_token_completes_it(life):
    rule = {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["daemonsets"]}
    matching = {"resourceRules": [rule | {"operations": ["CREATE"]}]}
    for kind, spec in {
        "Policy": {"matchConstraints": matching, "validations": [{"expression": "false"}]},
        "PolicyBinding": {"policyName": "no-daemons", "validationActions": ["Deny"]},
    }.items():
        names = {"kind": f"ValidatingAdmission{kind}", "metadata": {"name": "no-daemons"}}
        life.workload.apply(
            {"apiVersion": "admissionregistration.k8s.io/v1", **names, "spec": spec}
        )
    life.reconciles(1)
    life.edit(f"{ENTRY}.className", "small")
    life.provide(3, nodes=2)
    token = life.until(
        lambda: "ProbeFailed" in life.reasons() and life.status(f"{REPLACEMENT}.token")
    )
    assert life.dying() == set()
    life.edit(f"{ENTRY}.replacement.approve", token)
    life.finish_deleting(2)
    life.until_ready()
    life.until(lambda: not probes(life))


def test_a_rename_keeps_the_resource(life):
    before = life.pools()[3]
    put(life.xr, f"{ENTRY}.previousName", "gpu")
    life.edit(f"{ENTRY}.name", "h100")
    after = life.until(lambda: life.pools("h100").get(3))
    life.until(lambda: life.phase("h100") == "Ready")
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    assert get(after, "spec.forProvider.nodeConfig.labels[modelplane.ai/pool]") == "h100"
    assert (life.pools(), life.dying("h100")) == ({}, set())


def test_protect_survives_a_removed_entry_and_refuses_the_xrs_deletion(life):
    life.edit("spec.nodePools[protected].deletionPolicy", "Protect")
    life.until(lambda: get(life.live(), "metadata.labels[crossplane.io/in-use]"))
    life.edit("spec.nodePools[protected]", None)
    life.until(lambda: life.phase("protected") == "Retained")
    with pytest.raises(ApiError, match="deletionPolicy of protected is Protect"):
        life.control.delete(*where(life.xr))
    life.reconciles(26)  # More Warning Events than Kubernetes lets through at once.
    assert life.dying("protected") == set()

    life.edit("spec.deletePools", ["protected"])
    life.finish_deleting(1, "protected")
    life.until(lambda: "pool/protected/1" in life.events("DeletionConfirmed"))
    life.until(lambda: not get(life.live(), "metadata.labels[crossplane.io/in-use]"))
    life.reconciles(3)  # The deletion that was refused is not replayed.
    assert not get(life.live(), "metadata.deletionTimestamp")


def test_orphan_is_on_the_resource_before_it_is_dropped(life):
    put(life.xr, "spec.deletionPolicy", "Orphan")
    life.edit("spec.nodePools[orphan]", None)
    life.until(lambda: life.dying("orphan"))
    policies = life.pools("orphan")[1]["spec"]["managementPolicies"]
    assert policies == ["Observe", "Create", "Update", "LateInitialize"]
    life.finish_deleting(1, "orphan")
    assert life.status("orphanedPools[orphan].cloudName").startswith("orphan-g1-")

    life.edit("spec.deletionPolicy", None)
    life.until(lambda: life.pools("stray")[1]["spec"]["managementPolicies"] == ["*"])


def test_policies_that_a_user_sets_are_kept(life):
    resource = where(life.pools("stray")[1])
    life.control.patch(resource, {"spec": {"managementPolicies": ["Observe"]}})
    life.until(lambda: "PoliciesOverridden" in life.reasons())
    life.reconciles(2)
    assert life.control.get(*resource)["spec"]["managementPolicies"] == ["Observe"]
    life.until(
        lambda: (
            life.control.patch(resource, {"spec": {"managementPolicies": ["*"]}})
            and "PoliciesOverridden" not in life.reasons()
        )
    )


def test_an_empty_list_by_server_side_apply_deletes_nothing(life):
    entries = life.xr["spec"]["nodePools"]
    life.edit("spec.nodePools", [])
    assert "nodePools" not in life.live()["spec"]
    life.until(lambda: life.phase("stray") == life.phase("h100") == "Retained")
    life.reconciles(2)
    assert life.dying("stray") == life.dying("h100") == set()
    life.edit("spec.nodePools", entries)
    life.until_ready()


def test_a_pool_that_kubectl_replace_removes_is_not_left_behind(life):
    uid = life.pools("h100")[3]["metadata"]["uid"]
    put(life.xr, "spec.nodePools[stray]", None)

    def replace():
        version = life.live()["metadata"]["resourceVersion"]
        body = put(deepcopy(life.xr), "metadata.resourceVersion", version)
        return life.control.request("PUT", life.control.path(*where(body)), body)

    assert not get(life.until(replace), "spec.crossplane.resourceRefs")
    life.finish_deleting(1, "stray")
    life.until_ready()
    assert life.pools("h100")[3]["metadata"]["uid"] == uid
    assert "pool/stray/1" in life.events("Removed")
