"""provider-kubernetes and the cluster behind it, as far as they count nodes."""

from copy import deepcopy

from tests.sim import conditions
from tests.sim.clouds import BY_SOURCE
from tests.sim.conditions import mark
from tests.sim.paths import get, put
from tests.sim.store import identity

UNREADY_POLL_SECONDS = 30
FORBIDDEN = 'daemonsets.apps is forbidden: User "provider" cannot create resource "daemonsets"'


class Workload:
    def __init__(self, machines):
        self.machines = machines
        self.forbids_daemon_sets = False
        self.pulls_images = True
        self.reachable = True
        self._looks = {}

    def run(self, body, source):
        """One look at an Object that holds a DaemonSet, if it is due."""
        now, state = self.machines.now, conditions.desired_state(body)
        seen, due = self._looks.get(identity(body), ("", 0))
        if seen == state and now < due:
            return
        if self.forbids_daemon_sets or not self.reachable:  # Its last answer stays.
            mark(body, now, "Synced", False, FORBIDDEN if self.reachable else "connection refused")
        else:
            manifest = deepcopy(body["spec"]["forProvider"]["manifest"])
            # The read that follows a creation comes before the DaemonSet controller has run.
            unseen = {"desiredNumberScheduled": 0, "numberReady": 0}
            manifest["status"] = self._count(manifest, BY_SOURCE[source]) if seen else unseen
            put(body, "status.atProvider.manifest", manifest)
            mark(body, now, "Synced", True)
            mark(body, now, "Ready", get(body, "spec.readiness.celQuery") != "false")
        ready = conditions.is_true(body, "Ready")
        wait = conditions.POLL_SECONDS if ready else UNREADY_POLL_SECONDS
        self._looks[identity(body)] = state, now + wait

    def forget(self, body):
        self._looks.pop(identity(body), None)

    def _count(self, daemon_set, provider):
        pod = daemon_set["spec"]["template"]["spec"]
        tolerated = {toleration["key"] for toleration in pod.get("tolerations", ())}
        nodes = sum(
            real.nodes
            for real in self.machines.pools
            if pod["nodeSelector"]
            == {provider.node_label: real.id if provider.labelled_by_id else real.name}
            and tolerated >= _taint_keys(real, provider)
        )
        ready = nodes if self.pulls_images else 0
        return {"observedGeneration": 1, "desiredNumberScheduled": nodes, "numberReady": ready}


def _taint_keys(real, provider):
    taints = get(real.settings, provider.taints) or ()
    keys = {t.partition("=")[0] if isinstance(t, str) else t["key"] for t in taints}
    added_by_gke = get(real.settings, "nodeConfig.guestAccelerator")
    return keys | ({"nvidia.com/gpu"} if added_by_gke else set())
