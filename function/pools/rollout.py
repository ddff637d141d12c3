"""The rollout: what to do next with one pool, as a table.

A pool is a series of generations, each one node pool at the cloud. A generation's *recipe* is all
that it cannot change without losing its nodes: see `changes`. So an edit to the recipe never
reaches a generation that exists. It takes a new one, the *successor*, and the question is only when
the *outgoing* one may be deleted.

There is no stored state. On every reconcile the State is read off what exists:

    ABSENT        No generation exists, though some may be terminating.
    STEADY        There is one, and it has the wanted recipe.
    OUTDATED      There are some, and none has the wanted recipe.
    HANDING_OVER  One has the wanted recipe, and there are others.

The first row for that State whose condition holds gives the Action. Because nothing is stored, a
reconcile can be lost or repeated, and the XR can be restored or edited at any point, and the next
reconcile still starts from the truth. It also means that an approval counts only while it is in the
spec, and only for the edit that is in the spec.

A generation with nodes is deleted on one of three grounds, and no other:

1. Its successor's nodes have been *counted*, and there are as many as the pool should have now. A
   provider's Ready condition means only that the pool exists, and most reported sizes are targets,
   so neither is evidence. See `Existing.count`.
2. The user said to delete first: by policy or, where that is risky, by a token.
3. It is a successor that is no longer wanted, and an older generation is counted to have as many
   nodes. Only if the successor was never seen to have any does a reported size serve.

Time is no ground. When the deadline passes, status changes and offers a token, and that is all.

The table only asks for a deletion. `core.retention` makes it, once Crossplane can do so safely.
"""

from enum import StrEnum
from typing import NamedTuple

from function.pools.situation import Situation


class State(StrEnum):
    ABSENT = "Absent"
    STEADY = "Steady"
    OUTDATED = "Outdated"
    HANDING_OVER = "HandingOver"


class Action(StrEnum):
    CREATE = "create the pool"
    KEEP = "apply edits in place"
    ASK = "offer a token"
    WAIT_FOR_DELETION = "wait for it to go"
    CREATE_SUCCESSOR = "create a successor"
    WAIT_FOR_NODES = "count nodes"
    FINISH = "delete the old generation"
    DELETE_FIRST = "delete the old generation first"
    START_AGAIN = "delete both generations"
    ABANDON = "delete that successor"


class Transition(NamedTuple):
    state: State
    condition: str | None
    """A property of Situation. None always holds."""
    action: Action
    then: State
    """Where that leads, if nothing else changes."""


ABSENT, STEADY, OUTDATED, HANDING_OVER = State
TRANSITIONS = (
    Transition(ABSENT, "old_pool_must_go_first", Action.WAIT_FOR_DELETION, ABSENT),
    Transition(ABSENT, None, Action.CREATE, STEADY),
    Transition(STEADY, None, Action.KEEP, STEADY),
    Transition(OUTDATED, "is_unapproved", Action.ASK, OUTDATED),
    Transition(OUTDATED, "needs_token_to_delete_first", Action.ASK, OUTDATED),
    Transition(OUTDATED, "may_delete_first", Action.DELETE_FIRST, ABSENT),
    Transition(OUTDATED, "has_spare_successor", Action.ABANDON, OUTDATED),
    Transition(OUTDATED, "successor_may_be_spare", Action.WAIT_FOR_NODES, OUTDATED),
    Transition(OUTDATED, "is_deleting_a_generation", Action.WAIT_FOR_DELETION, OUTDATED),
    Transition(OUTDATED, None, Action.CREATE_SUCCESSOR, HANDING_OVER),
    Transition(HANDING_OVER, "edit_is_undone", Action.ABANDON, STEADY),
    Transition(HANDING_OVER, "is_unapproved", Action.ASK, HANDING_OVER),
    Transition(HANDING_OVER, "successor_has_its_nodes", Action.FINISH, STEADY),
    Transition(HANDING_OVER, "may_start_again", Action.START_AGAIN, ABSENT),
    Transition(HANDING_OVER, "may_delete_first", Action.DELETE_FIRST, STEADY),
    Transition(HANDING_OVER, "has_spare_successor", Action.ABANDON, HANDING_OVER),
    Transition(HANDING_OVER, None, Action.WAIT_FOR_NODES, HANDING_OVER),
)


def state_of(situation: Situation) -> State:
    if situation.outgoing:
        return HANDING_OVER if situation.target else OUTDATED
    return STEADY if situation.target else ABSENT


def next_transition(situation: Situation) -> Transition:
    state = state_of(situation)
    rows = (row for row in TRANSITIONS if row.state is state)
    return next(row for row in rows if row.condition is None or getattr(situation, row.condition))
