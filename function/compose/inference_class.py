"""An InferenceClass is checked, and with `publish` composes its DRA objects where it is."""

from collections.abc import Iterator
from dataclasses import replace

from function.compose import manifests
from function.compose.classes import review
from function.compose.lifecycle import Intent, lookups_of_ours, settle
from function.compose.outcome import concluded, refused, waiting_for
from function.dra.features import Features
from function.dra.objects import DEVICE_CLASS, SHARED_CLAIM, TEMPLATE
from function.dra.publication import Publication, publish
from function.plan import Lookup, Plan, Snapshot
from function.problems import Problem, Reason, errors


def compose_class(snapshot: Snapshot, namespace: str) -> Plan:
    reviewed = review(snapshot.name, snapshot.spec)
    if (spec := reviewed.spec) is None:
        return refused(reviewed.problems)
    problems, at = list(reviewed.problems), snapshot.at / "spec" / "publish"
    role = {"role": "GPU" if spec.claims_accelerator else "CPU"}
    if errors(problems) or reviewed.site is None:
        return concluded(Plan(status=role), problems)

    # Nothing tells a function the version of the cluster that it runs in.
    publication = publish([reviewed.site], Features(None, frozenset(), at))
    offered = manifests.device_class_names(publication.listings)
    status = role | {"deviceClassNames": offered}
    if spec.publish is None:
        plan = settle(snapshot, Intent([]))
        return concluded(replace(plan, status=status), problems + errors(publication.problems))

    namespaces = spec.publish.namespaces
    if over := manifests.too_many(manifests.count(publication.listings, namespaces), at):
        return refused(over)
    lookups = lookups_of_ours(snapshot, [TEMPLATE, SHARED_CLAIM], "")
    lookups |= {f"deviceclass/{name}": Lookup(DEVICE_CLASS, name) for name in offered}
    if waiting := waiting_for(snapshot, lookups):
        return waiting
    taken = dict(_taken(snapshot, publication))
    free = [item for item in publication.listings if item.offer.name not in taken]
    kept = manifests.names_in(item for item in publication.listings if item not in free)
    wanted = list(manifests.of_listings(free, namespaces))
    plan = settle(snapshot, Intent(wanted, kept=kept | manifests.names_in(publication.withheld)))
    problems += [*publication.problems, *taken.values(), *plan.problems]
    return concluded(replace(plan, status=status, lookups=lookups), problems)


def _taken(snapshot: Snapshot, publication: Publication) -> Iterator[tuple[str, Problem]]:
    """Crossplane would adopt somebody's DeviceClass of the same name, and later delete it."""
    for listing in publication.listings:
        name = listing.offer.name
        for other in snapshot.found.get(f"deviceclass/{name}", ()):
            if not snapshot.owner_label.items() <= other.labels.items():
                message = f"the DeviceClass {name} exists, and is not this class's"
                fix = "rename the class, or delete that DeviceClass"
                yield name, listing.offer.at.error(Reason.NAME_COLLISION, message, fix)
