"""Edit a generation in place, without ever shrinking it by accident.

A reported size can be ten minutes old, and an autoscaler may have added nodes since. So before
anything depends on one, the provider is made to read the cloud again: `render` changes the spec in
a way that has no other effect, and the provider's Synced condition says when it has seen that.
"""

from function.api.status import Phase
from function.clouds.cloud import AnyCloud
from function.clouds.facts import Bounds
from function.core import names
from function.pools import changes
from function.pools.model import PendingEdit, Pool, Reach
from function.pools.observe import Existing
from function.pools.situation import Situation, count_is_unchosen


def edited(situation: Situation, generation: Existing) -> tuple[Pool, bool]:
    """The generation with each edit that it can take, and whether its counts were held back."""
    cloud, wanted, stored = situation.cloud, situation.wanted, generation.pool
    fields = changes.in_place(cloud, wanted, Reach.ALWAYS)
    counts = changes.in_place(cloud, wanted, Reach.ON_ITS_OWN)
    if generation.is_unconfirmed:  # It may be for want of the cluster's name.
        fields["cluster"] = wanted.cluster
    if generation is situation.target:
        pool = stored.but(**fields, **changes.in_place(cloud, wanted, Reach.NEVER))
        pending = None
    else:
        others = changes.recipe(cloud, wanted), situation.replacement.as_json()
        pending = PendingEdit(counts=names.digest(counts), everything_else=names.digest(others))
        pool = stored.but(**fields)
        if not _only_counts_differ(stored.pending_edit, pending):
            return pool.but(pending_edit=pending), False
    if _might_shrink_unasked(generation, wanted):
        return pool, True
    if counts != changes.in_place(cloud, stored, Reach.ON_ITS_OWN):
        pool = pool.but(**counts, learns_zone_count=True)
    return pool.but(pending_edit=pending), False


def _only_counts_differ(before: PendingEdit | None, now: PendingEdit) -> bool:
    return before is not None and before != now and before.everything_else == now.everything_else


def _might_shrink_unasked(generation: Existing, wanted: Pool) -> bool:
    """A count that nobody chose is taken as meant only if the pool is known to be no larger."""
    if not count_is_unchosen(generation, wanted):
        return False
    if generation.size is None or not _size_is_fresh(generation):
        return True
    return generation.size + generation.report.rounding > wanted.node_count


def _size_is_fresh(generation: Existing) -> bool:
    """A provider that never says when it has read is taken at its word, and a warning says so."""
    is_read = generation.observed.health.spec_is_read
    return is_read is None or (is_read and generation.pool.awaits_fresh_size)


def sized(cloud: AnyCloud, generation: Existing, pool: Pool, *, counts_held: bool) -> Pool:
    """`pool`, with the size that it must be sent, if any, as soon as that is safe."""
    stored, size = generation.pool, generation.size
    if not pool.zones and pool.learns_zone_count:
        pool = pool.but(zone_count=generation.report.zone_count or pool.zone_count)
    if size is None or not (
        pool.autoscaled and _must_be_sent_a_size(cloud, generation, pool, size)
    ):
        return pool.but(resize_to=None, awaits_fresh_size=counts_held)
    says_nothing = generation.observed.health.spec_is_read is None
    if stored.resize_to is None and not says_nothing:
        if stored.awaits_fresh_size and stored.bounds != pool.bounds:
            return pool.but(awaits_fresh_size=False)  # That read was for an earlier edit.
        if not _size_is_fresh(generation):
            return pool.but(awaits_fresh_size=True)
    least, most = pool.bounds
    return pool.but(resize_to=min(max(size, least), most))


def _must_be_sent_a_size(cloud: AnyCloud, generation: Existing, pool: Pool, size: int) -> bool:
    least, most = pool.bounds
    is_outside = not least <= size <= most
    return {
        Bounds.ENFORCED: False,
        Bounds.LIMITS: pool.role == "Incoming" and size < least,
        Bounds.SENT_WITH_SIZE: is_outside or generation.report.bounds not in (None, pool.bounds),
        Bounds.ABSENT: is_outside,
    }[cloud.facts.bounds]


def with_evidence(generation: Existing, pool: Pool) -> Pool:
    """A failure, which the provider soon erases, puts a generation in doubt until a count."""
    health, count = generation.observed.health, generation.count
    if health.operation_failed or generation.is_unconfirmed:
        return pool.but(unproven=True)
    if count and generation.phase(pool) is Phase.READY:
        return pool.but(unproven=False)
    return pool
