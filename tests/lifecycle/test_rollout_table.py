"""The table that the manual's diagram is drawn from is whole, and its arrows are true."""

from itertools import pairwise

import pytest

from function.pools import rollout, steps
from function.pools.rollout import TRANSITIONS, State
from function.pools.situation import Situation
from tests.lifecycle import test_combinations, test_deletion, test_evidence, test_replacement
from tests.lifecycle.pools import AKS, GKE


@pytest.mark.parametrize("state", State)
def test_each_state_ends_in_a_row_that_always_holds(state):
    *guarded, last = (row.condition for row in TRANSITIONS if row.state is state)
    assert last is None
    assert all(isinstance(getattr(Situation, condition), property) for condition in guarded)


def test_every_row_is_taken_and_leads_where_it_says(monkeypatch):
    taken, seen = [], set()

    def spy(situation):
        taken.append((situation.wanted, row := rollout.next_transition(situation)))
        return row

    monkeypatch.setattr(steps, "next_transition", spy)
    for play in (
        lambda: test_replacement.test_manual_waits_for_its_token_and_then_creates_first(GKE),
        lambda: test_replacement.test_undoing_the_edit_abandons_the_successor(GKE),
        lambda: test_replacement.test_delete_first_waits_until_the_old_is_gone(GKE),
        lambda: test_replacement.test_editing_again_abandons_the_successor_first(GKE),
        lambda: test_evidence.test_if_the_probe_cannot_be_made_a_token_is_offered_at_once(GKE),
        lambda: test_evidence.test_the_token_spares_a_successor_that_can_still_fill(AKS),
        test_evidence.test_a_probe_that_has_lost_the_cluster_is_not_believed,
        test_replacement.test_but_not_a_successor_that_has_more_nodes_than_the_pool_before_it,
        test_combinations.test_so_does_another_edit_and_the_next_successor_waits_for_that,
        test_deletion.test_deleting_a_protected_pool_first_needs_a_token_of_its_own,
    ):
        taken.clear()
        play()
        for (wanted, row), (next_wanted, next_row) in pairwise(taken):
            assert next_row.state is row.then or next_wanted != wanted, row
        seen |= {row for _, row in taken}
    assert [row for row in TRANSITIONS if row not in seen] == []
