"""Merge the offers of every site in a cluster, less those that could not work there."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from function.core import limits
from function.core.problems import Problem, Reason, errors, listed
from function.dra.features import Features
from function.dra.objects import DeviceClass
from function.dra.offers import Offer, offers_of
from function.dra.sites import Site


@dataclass(frozen=True, slots=True)
class Listing:
    """An offer, and where it is to be had."""

    offer: Offer
    sites: tuple[Site, ...]

    @property
    def object_names(self) -> list[tuple[str, str]]:
        """The kind and the name of each object that it makes."""
        classes = [("DeviceClass", self.offer.name)] if self.offer.device_class else []
        return classes + [(claim.kind.kind, claim.name) for claim in self.offer.claims.values()]


@dataclass(frozen=True, slots=True)
class Publication:
    listings: list[Listing] = field(default_factory=list)
    withheld: list[Listing] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def publish(sites: Sequence[Site], features: Features) -> Publication:
    """Within a pool, list the generation that is serving first."""
    listings = _merged(sites)
    if features.too_old:
        return Publication(withheld=listings)
    found = [*_collisions(listings), *gate_conflicts([item.offer for item in listings])]
    found += _missing_gates([item.offer for item in listings], features)
    refused = {id(offer) for offer, problem in found if errors([problem])}
    return Publication(
        [listing for listing in listings if id(listing.offer) not in refused],
        [listing for listing in listings if id(listing.offer) in refused],
        [problem for _, problem in found],
    )


def _merged(sites: Sequence[Site]) -> list[Listing]:
    alike: dict[int, list[Site]] = defaultdict(list)
    for site in sites:
        alike[id(site.entries)].append(site)
    listings: dict[tuple[str, str, str], Listing] = {}
    for group in alike.values():
        for offer in offers_of(group[0]):
            key = offer.name, offer.at.object, offer.at.field
            first = listings.get(key)
            listings[key] = (
                Listing(_either(first.offer, offer), (*first.sites, *group))
                if first
                else Listing(offer, tuple(group))
            )
    return [listings[key] for key in sorted(listings)]


def _either(serving: Offer, other: Offer) -> Offer:
    """One offer over two generations of a class. Where they differ, a claim is the older's."""
    merged = replace(serving, claims={**other.claims, **serving.claims})
    old, new = serving.device_class, other.device_class
    if not (old and new) or old.selectors == new.selectors:
        return merged
    either = " ||\n".join(map(_as_one, (old, new)))
    if len(either.encode()) > limits.SELECTOR_BYTES:
        return merged
    return replace(merged, device_class=replace(old, selectors=(either,)))


def _as_one(device_class: DeviceClass) -> str:
    # A user's selector may end in a comment, hence the newline.
    return "(" + " && ".join(f"({selector}\n)" for selector in device_class.selectors) + ")"


def _missing_gates(offers: Sequence[Offer], features: Features) -> Iterator[tuple[Offer, Problem]]:
    """One problem for each gate, however many offers need it."""
    for gate in {gate for offer in offers for gate in offer.gates.kubernetes}:
        needy = [offer for offer in offers if gate in offer.gates.kubernetes]
        if problem := features.check([gate], listed(offer.name for offer in needy)):
            yield from ((offer, problem) for offer in needy)


def _collisions(listings: Sequence[Listing]) -> Iterator[tuple[Offer, Problem]]:
    makers: dict[tuple[str, str], list[Offer]] = defaultdict(list)
    for listing in listings:
        for made in listing.object_names:
            makers[made].append(listing.offer)
    reported: set[int] = set()
    for (kind, name), offers in makers.items():
        for offer in offers if len(offers) > 1 else ():
            if id(offer) not in reported:
                reported.add(id(offer))
                other = next(other.at for other in offers if other is not offer)
                message = f"it makes the {kind} {name}, and so does {other.object} {other.field}"
                fix = "rename one of the classes or devices"
                yield offer, offer.at.error(Reason.NAME_COLLISION, message, fix)


def gate_conflicts(offers: Iterable[Offer]) -> Iterator[tuple[Offer, Problem]]:
    """A driver's gates hold for every node it runs on, and a forbidden pair stops it."""
    gated = [(offer, offer.dialect) for offer in offers if offer.gates.driver and offer.dialect]
    for offer, dialect in gated:
        on = {gate for other, of in gated if of is dialect for gate in other.gates.driver}
        for pair in dialect.exclusive_gates:
            if pair <= on and pair & offer.gates.driver:
                askers = {o.at.object for o, of in gated if of is dialect and pair & o.gates.driver}
                message = (
                    f"{dialect.driver} will not start with both {' and '.join(sorted(pair))} on, "
                    f"as the offers of {listed(sorted(askers))} would need"
                )
                fix = "drop one of the two, or cut partitions beforehand: partitioning: Static"
                yield offer, offer.at.error(Reason.DRIVER_GATE_CONFLICT, message, fix)
