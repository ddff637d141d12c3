"""Whether a pod's own placement lets it onto a pool."""

from collections.abc import Iterator

from function.api.kubernetes import PodSpec, Term
from function.core.names import POOL_LABEL
from function.core.problems import At, Problem, Reason
from function.dra.sites import Site


def check_reach(pod: PodSpec, site: Site, at: At, *, tolerates_all: bool) -> Iterator[Problem]:
    """Of a node's labels, only the pool's name is judged."""
    if not site.pool:
        return
    terms = pod.affinity.node_affinity.required_during_scheduling_ignored_during_execution
    allowed = {
        "nodeSelector": pod.node_selector.get(POOL_LABEL, site.pool) == site.pool,
        "affinity": any(_allows(t, site.pool) for t in terms.node_selector_terms or [Term()]),
    }
    for field in (field for field, allows in allowed.items() if not allows):
        message, fix = "it keeps the pod off this pool", f"allow {POOL_LABEL}={site.pool}"
        yield (at / field).error(Reason.POD_CANNOT_REACH_POOL, message, fix)
    for taint in () if tolerates_all else site.taints:
        tolerated = any(
            own.key in ("", taint.key) and own.effect in ("", taint.effect)
            for own in pod.tolerations
        )
        if not tolerated and taint.effect != "PreferNoSchedule":
            message = f"the pod does not tolerate the taint {taint.key}"
            fix = f"add {{key: {taint.key}, operator: Exists, effect: {taint.effect}}}"
            yield (at / "tolerations").error(Reason.POD_CANNOT_REACH_POOL, message, fix)


def _allows(term: Term, pool: str) -> bool:
    return all(
        (pool in test.values) == (test.operator == "In")
        for test in term.match_expressions
        if test.key == POOL_LABEL and test.operator in ("In", "NotIn")
    )
