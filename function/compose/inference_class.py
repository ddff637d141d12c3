"""An InferenceClass is checked, and with `publish` composes its DRA objects where it is."""

from collections.abc import Iterator

from function.api.function_input import Input
from function.api.status import ClassStatus
from function.compose import manifests
from function.compose.outcome import refused, waiting_for
from function.core.problems import Problem, Reason, errors
from function.core.result import Intent, Result
from function.core.snapshot import Lookup, Snapshot
from function.dra.features import Features
from function.dra.objects import DEVICE_CLASS, SHARED_CLAIM, TEMPLATE
from function.dra.publication import Publication, publish
from function.pools.classes import review


def compose_class(snapshot: Snapshot, settings: Input) -> Result:
    reviewed = review(snapshot.name, snapshot.spec)
    if (spec := reviewed.spec) is None:
        return refused(reviewed.problems)
    problems, at = tuple(reviewed.problems), snapshot.at / "spec" / "publish"
    status = ClassStatus(role="GPU" if spec.claims_accelerator else "CPU")
    if errors(problems) or reviewed.site is None:
        return Result(status=status, problems=problems)

    # Nothing tells a function the version of the cluster that it runs in.
    publication = publish([reviewed.site], Features(None, frozenset(), at))
    offered = manifests.device_class_names(publication.listings)
    status = ClassStatus(role=status.role, device_class_names=offered)
    if spec.publish is None:
        problems += tuple(errors(publication.problems))
        return Result(Intent(complete=manifests.CATEGORIES), status=status, problems=problems)

    namespaces = spec.publish.namespaces
    if over := manifests.too_many(manifests.count(publication.listings, namespaces), at):
        return refused(over)
    lookups = snapshot.own_lookups([TEMPLATE, SHARED_CLAIM], "")
    lookups |= {f"deviceclass/{name}": Lookup(DEVICE_CLASS, name) for name in offered}
    if waiting := waiting_for(snapshot, lookups):
        return waiting
    taken = dict(_taken(snapshot, publication))
    free = [item for item in publication.listings if item.offer.name not in taken]
    in_error = [item for item in publication.listings if item not in free]
    intent = Intent(
        list(manifests.of_listings(free, namespaces)),
        complete=manifests.CATEGORIES,
        in_error=manifests.names_in([*in_error, *publication.withheld]),
    )
    problems += (*publication.problems, *taken.values())
    return Result(intent, status=status, problems=problems, lookups=lookups)


def _taken(snapshot: Snapshot, publication: Publication) -> Iterator[tuple[str, Problem]]:
    """Crossplane would adopt somebody's DeviceClass of the same name, and later delete it."""
    for listing in publication.listings:
        name = listing.offer.name
        for other in snapshot.found.get(f"deviceclass/{name}", ()):
            if not snapshot.owner_label.items() <= other.labels.items():
                message = f"the DeviceClass {name} exists, and is not this class's"
                fix = "rename the class, or delete that DeviceClass"
                yield name, listing.offer.at.error(Reason.NAME_COLLISION, message, fix)
