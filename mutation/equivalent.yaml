# Mutants that behave exactly as the original does, each with the reason.
"core.retention.retain: body => True": >-
  A body of None has made the result fatal by then. The test is there for the type checker.
"pools.rollout.TRANSITIONS: OUTDATED 'needs_token_to_delete_first' one row earlier": >-
  The two rows have the same action.
"pools.rollout.TRANSITIONS: OUTDATED 'may_delete_first' one row earlier": >-
  The row before it holds only when this one does not.
