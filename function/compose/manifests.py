"""DRA objects as resources, before it is decided which cluster they go to."""

from collections.abc import Iterable, Iterator, Sequence

from function.core import limits, names
from function.core.keys import ManifestKey
from function.core.objects import Json
from function.core.problems import At, Problem, Reason
from function.core.result import Resource
from function.dra.objects import DEVICE_CLASS, SHARED_CLAIM, TEMPLATE, Claim
from function.dra.publication import Listing
from function.dra.sites import pools_of

CATEGORIES = frozenset(kind.kind.lower() for kind in (DEVICE_CLASS, TEMPLATE, SHARED_CLAIM))
"""Of the keys of what offers and claims create."""


def resource(manifest: Json, pools: tuple[str, ...], immutable: str = "") -> Resource:
    metadata = manifest["metadata"]
    key = ManifestKey(manifest["kind"], metadata["name"], metadata.get("namespace", ""))
    return Resource(key, manifest, pools=pools, immutable=immutable)


def of_claim(claim: Claim, namespaces: Iterable[str], pools: tuple[str, ...]) -> Iterator[Resource]:
    spec = claim.spec()
    digest = names.digest(spec)
    for namespace in namespaces:
        yield resource(claim.kind.named(claim.name, namespace, spec=spec), pools, digest)


def of_listings(listings: Iterable[Listing], namespaces: Sequence[str]) -> Iterator[Resource]:
    for listing in listings:
        offer, pools = listing.offer, pools_of(listing.sites)
        if offer.device_class:
            yield resource(offer.device_class.manifest(), pools)
        for claim in offer.claims.values():
            yield from of_claim(claim, namespaces, pools)


def names_in(listings: Iterable[Listing]) -> set[tuple[str, str]]:
    """The category and name of the key of each object that these offers create."""
    return {(kind.lower(), name) for listing in listings for kind, name in listing.object_names}


def count(listings: Sequence[Listing], namespaces: Sequence[str]) -> int:
    return sum(
        bool(listing.offer.device_class) + len(listing.offer.claims) * len(namespaces)
        for listing in listings
    )


def too_many(objects: int, at: At) -> list[Problem]:
    if objects <= limits.DRA_OBJECTS:
        return []
    message = f"it would make {objects} DRA objects, and the limit is {limits.DRA_OBJECTS}"
    return [at.error(Reason.LIMIT_EXCEEDED, message, "list fewer namespaces, claims or offers")]


def device_class_names(listings: Iterable[Listing]) -> list[str]:
    return sorted(listing.offer.name for listing in listings if listing.offer.device_class)
