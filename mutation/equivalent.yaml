# Mutants that behave exactly as the original does, each with the reason.
"core.retention.retain: body => True": >-
  A body of None has made the result fatal by then. The test is there for the type checker.
"pools.rollout.TRANSITIONS: OUTDATED 'needs_token_to_delete_first' one row earlier": >-
  The two rows have the same action.
"pools.rollout.TRANSITIONS: OUTDATED 'may_delete_first' one row earlier": >-
  The row before it holds only when this one does not.
"pools.rollout.TRANSITIONS: HANDING_OVER 'may_start_again' one row earlier": >-
  A successor that is stuck is short of nodes or unhealthy, so the two rows never hold together.
"pools.situation.successor_has_its_nodes: self.target and self.target.has_nodes(self.needed_nodes) and (not self.uncounted) => self.target.has_nodes(self.needed_nodes) and (not self.uncounted)": >-
  It is asked only in the state that has a target. The test is there for the type checker.
"pools.steps._with_role: old.number < generation.number => old.number <= generation.number": >-
  No two generations of a pool have the same number.
"pools.steps._with_role: situation.outgoing and (not situation.edit_is_undone) => not situation.edit_is_undone": >-
  With nothing outgoing, every outgoing generation is spare.
