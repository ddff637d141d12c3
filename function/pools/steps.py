"""Carry out the rollout's next transition: say what each generation of a pool is to be."""

from dataclasses import dataclass, field

from function.clouds.cloud import AnyCloud
from function.core.result import Cause
from function.pools import edits
from function.pools.model import Pool
from function.pools.observe import Existing, History
from function.pools.rollout import Action, next_transition
from function.pools.situation import Situation


@dataclass
class Step:
    """What one reconcile does with one pool."""

    name: str
    history: History
    pools: dict[int, Pool] = field(default_factory=dict)
    """By number: every generation that is rendered, the retiring ones included."""
    retiring: dict[int, tuple[Cause, str]] = field(default_factory=dict)
    """By number: the grounds for letting it go."""
    situation: Situation | None = None
    """Absent, like `action`, if the pool has no entry or its entry is in error."""
    action: Action | None = None
    counts_held: bool = False
    """The edit might shrink the pool unasked, so it keeps its counts."""
    is_retained: bool = False
    """It runs on with no entry."""

    @property
    def staying(self) -> dict[int, Pool]:
        return {number: pool for number, pool in self.pools.items() if number not in self.retiring}

    def retire(self, generation: Existing, cause: Cause, explanation: str) -> None:
        self.retiring[generation.number] = cause, explanation
        pool = self.pools[generation.number]
        if pool.deletion_policy == "Orphan" and cause is not Cause.ORPHANED:
            # That policy is for a pool whose entry goes. A replaced generation would only leak.
            self.pools[generation.number] = pool.but(deletion_policy="Delete")


def advance(situation: Situation, awaited: int | None) -> Step:
    """The next step of a pool with a valid entry.

    If a removed pool waits for this one, `awaited` is how many nodes it waits for.
    """
    history, wanted = situation.history, situation.wanted
    step = Step(wanted.name, history, situation=situation, action=next_transition(situation).action)
    for generation in history.live:
        pool, counts_held = edits.edited(situation, generation)
        pool = _with_role(situation, generation, edits.with_evidence(generation, pool), awaited)
        pool = edits.sized(situation.cloud, generation, pool, counts_held=counts_held)
        step.pools[generation.number] = pool
        step.counts_held |= counts_held
    if step.action in (Action.CREATE, Action.CREATE_SUCCESSOR):
        if situation.has_predecessor:
            needed = situation.needed_nodes
            wanted = wanted.but(role="Incoming", unproven=True, inherited_nodes=needed)
        step.pools[history.next_number] = wanted
    for generation, cause, explanation in _grounds(step.action, situation):
        step.retire(generation, cause, explanation)
    return step


def hold(cloud: AnyCloud, name: str, history: History, **fields: object) -> Step:
    """Keep every generation as it is, but for `fields`."""
    step = Step(name, history)
    for generation in history.live:
        pool = edits.with_evidence(generation, generation.pool.but(**fields))
        step.pools[generation.number] = edits.sized(cloud, generation, pool, counts_held=False)
    return step


def _with_role(situation: Situation, generation: Existing, pool: Pool, awaited: int | None) -> Pool:
    target, history = situation.target, situation.history
    if generation is not target:
        # Its size sets the successor's if it autoscales, and says whether a successor is spare.
        is_in_question = (target and pool.autoscaled) or situation.unwanted_successors
        is_near_its_end = bool(target and target.observed.health.ready)
        return pool.but(
            role="Outgoing" if is_in_question else None,
            respects_disruption_budgets=pool.respects_disruption_budgets or is_near_its_end,
        )
    if situation.outgoing and not situation.edit_is_undone:
        in_doubt = pool.unproven or pool.role != "Incoming"
        return pool.but(
            role="Incoming",
            inherited_nodes=situation.needed_nodes,
            learns_zone_count=True,
            unproven=in_doubt and not generation.has_nodes(situation.needed_nodes),
        )
    if awaited is not None:
        return pool.but(role="Incoming", inherited_nodes=awaited)
    if pool.role == "Incoming" and generation.probe_failure and situation.has_a_delete_token:
        pool = pool.but(unproven=False)  # The token was the user's word that its nodes are there.
    # It is incoming until it has its nodes, and the pods have left the generation before it.
    filling = pool.unproven and not generation.probe_failure
    draining = any(old.number < generation.number for old in history.terminating)
    still_incoming = pool.role == "Incoming" and (filling or draining)
    return pool.but(role="Incoming" if still_incoming else None)


def _grounds(action: Action | None, situation: Situation) -> list[tuple[Existing, Cause, str]]:
    """The generations that this action deletes."""
    if action is Action.FINISH:
        why = f"its successor has the {situation.needed_nodes} node(s) that the pool needs"
        return [(generation, Cause.REPLACED, why) for generation in situation.outgoing]
    if action is Action.ABANDON:
        why = "the spec no longer asks for this successor"
        return [(generation, Cause.ABANDONED, why) for generation in situation.spare]
    if action in (Action.DELETE_FIRST, Action.START_AGAIN):
        by_token = situation.replacement.approve == situation.delete_token
        why = f"{'its token' if by_token else 'the policy DeleteFirst'} says to delete it first"
        going = situation.outgoing if action is Action.DELETE_FIRST else situation.history.live
        return [(generation, Cause.DELETED_FIRST, why) for generation in going]
    return []
