"""Rule 1: nothing running is lost by accident.

Crossplane deletes whatever a response leaves out. So an observed resource leaves desired state only
if the plan releases it by key. Any other is rendered as it last was, and if that cannot be done the
result is fatal, which makes Crossplane touch nothing.
"""

from dataclasses import replace

from function import names
from function.clouds import CLOUDS, POOL_KINDS
from function.clouds.pool import Generation, Pool, Target
from function.plan import Json, Observed, Plan, Snapshot
from function.problems import Problem, Reason, worst_first

# Providers and the API server write into a managed resource's spec too. These are our fields.
_MANAGED_FIELDS = ("forProvider", "providerConfigRef", "writeConnectionSecretToRef")


def guard(snapshot: Snapshot, plan: Plan) -> Plan:
    if plan.fatal:
        return plan
    held: dict[str, Json] = {}
    lost: list[Problem] = []
    accounted = plan.resources.keys() | plan.released | snapshot.earlier_steps
    for key in sorted(snapshot.observed.keys() - accounted):
        observed = snapshot.observed[key]
        if not is_ours(snapshot, key) and not _is_precious(observed):
            continue  # A later step's, and that step answers for it.
        if body := _as_it_last_was(snapshot, key):
            held[key] = body
        else:
            lost.append(_cannot_hold(snapshot, key))
    if lost:
        return replace(plan, fatal=True, problems=worst_first([*lost, *plan.problems]))
    return replace(plan, resources={**plan.resources, **held}, held=frozenset(held))


def is_ours(snapshot: Snapshot, key: str) -> bool:
    label = names.OWNER_LABELS.get(snapshot.kind.kind, "")
    return label in snapshot.observed[key].labels or names.parse_pool_key(key) is not None


def _is_precious(observed: Observed) -> bool:
    """A pool, or a whole cluster, that another Composition made for this XR."""
    return observed.kind in POOL_KINDS or observed.kind.group.endswith(names.DOMAIN)


def _as_it_last_was(snapshot: Snapshot, key: str) -> Json | None:
    observed = snapshot.observed[key]
    if identity := names.parse_pool_key(key):
        return _from_record(snapshot, key, *identity)
    if _is_precious(observed) or not (spec := observed.read_spec()):
        return None
    if isinstance(fields := spec.get("forProvider"), dict):
        spec = {name: spec[name] for name in _MANAGED_FIELDS if name in spec}
        if "manifest" in fields:
            spec["forProvider"] = {"manifest": fields["manifest"]}
    body = observed.kind.named(observed.name, observed.namespace, spec=spec)
    body["metadata"]["labels"] = {k: v for k, v in observed.labels.items() if _is_our_label(k)}
    if observed.annotations:
        body["metadata"]["annotations"] = dict(observed.annotations)
    return body


def _is_our_label(key: str) -> bool:
    return key.startswith(f"{names.DOMAIN}/") or key.endswith("/capacity-units")


def _from_record(snapshot: Snapshot, key: str, name: str, number: int) -> Json | None:
    observed = snapshot.observed[key]
    pool = Pool.recorded_on(observed)
    if pool is None or pool.name != name or pool.cloud not in CLOUDS:
        return None
    taking_over = number > min(snapshot.observed_generations(name))
    generation = Generation(Target(snapshot.name, observed.namespace), number, pool, taking_over)
    rendered = CLOUDS[pool.cloud].render(generation, snapshot.observed)
    body = next(resource.body for resource in rendered if resource.key == key)
    body["metadata"]["labels"] |= snapshot.owner_label
    return body


def _cannot_hold(snapshot: Snapshot, key: str) -> Problem:
    observed = snapshot.observed[key]
    what = f"{observed.kind.kind} {observed.name} ({key})"
    if names.parse_pool_key(key):
        message = f"{what} has no {names.RECORD} annotation that this version can read"
        fix = "upgrade, or restore it: gpupools render prints it, given the pool's last manifests"
    elif is_ours(snapshot, key):
        message, fix = f"{what} cannot be rendered as it was", "delete it, and it will be remade"
    else:
        message = f"{what} was not made by this function, and Crossplane would delete it"
        fix = "move the step that composes it before this one, or use a new InferenceCluster"
    return snapshot.at.error(Reason.CANNOT_HOLD, f"{message}, so nothing was changed", fix)
