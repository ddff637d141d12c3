"""`spec.managementPolicies`: what a provider may do with the thing behind a managed resource."""

ACTIONS = ("Observe", "Create", "Update", "Delete", "LateInitialize")
ALL = frozenset(ACTIONS)


def allowed_by(policies: object) -> frozenset[str]:
    """The actions that a spec's list allows. An absent list allows them all."""
    if not isinstance(policies, list) or "*" in policies:
        return ALL
    return frozenset(action for action in ACTIONS if action in policies)


def as_list(actions: frozenset[str]) -> list[str]:
    return [action for action in ACTIONS if action in actions]
