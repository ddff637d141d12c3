"""What a class offers: a DeviceClass for each way of using a device, and claims that use it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from function.api.devices import Share
from function.core import limits
from function.core.problems import At
from function.dra.dialects.dialect import WHOLE, Dialect, Entry, Gates, Terms, Variant, doubling
from function.dra.expressions import model_selector
from function.dra.objects import Claim, DeviceClass, Request
from function.dra.sites import Site

_SHARING_SLUGS = {"MPS": "mps", "TimeSlicing": "ts", "SGPU": "sgpu"}


@dataclass(frozen=True, slots=True)
class Offer:
    name: str
    summary: str
    at: At
    claims: Mapping[str, Claim]
    """By the amount that each asks for."""
    gates: Gates
    device_class: DeviceClass | None = None
    dialect: Dialect | None = None
    node_labels: Mapping[str, str] = field(default_factory=dict)
    lendable: bool = True
    """Whether an init container can use the claim of the container that it precedes."""


def offers_of(site: Site) -> list[Offer]:
    offers = [_offer(site, entry, variant) for entry in site.claimed for variant in entry.variants]
    return offers + list(_whole_node(site))


def offer_name(class_name: str, entry: Entry, variant: Variant) -> str:
    dialect, device = entry.dialect, entry.spec.name
    parts = (
        class_name,
        device != "gpu" and device,
        variant.partition and dialect.profile_slug(variant.partition),
        _SHARING_SLUGS.get(variant.sharing),
        variant.sharing and dialect.splits_shares and "percent",
        variant.passthrough and "vfio",
    )
    return "-".join(part for part in parts if part)


def class_selectors(entry: Entry, variant: Variant) -> tuple[str, ...]:
    return model_selector(entry, variant), *(own.cel for own in entry.spec.selectors or ())


def _offer(site: Site, entry: Entry, variant: Variant) -> Offer:
    dialect, name = entry.dialect, offer_name(site.class_name, entry, variant)
    device_class = None
    if variant.sharing and not dialect.splits_shares:
        claims = _shared_claims(site, entry, variant)
    else:
        labels = {dialect.units_label: "100" if variant.sharing else "1"}
        # A claim that the driver's webhook makes from the class has no config of its own.
        config = dialect.terms(entry, variant, None).config
        device_class = DeviceClass(name, class_selectors(entry, variant), labels, config)
        claims = {
            str(amount): Claim(
                f"{name}-{amount}", (Request(entry.spec.name, name, count, (), terms),)
            )
            for amount, count, terms in _amounts(entry, variant)
        }
    return Offer(
        name,
        "cores" if dialect.amounts(entry) else str(variant),
        entry.at,
        claims,
        dialect.gates(entry, variant),
        device_class,
        dialect,
        dialect.node_labels(variant),
        lendable=not dialect.divisible,
    )


def _amounts(entry: Entry, variant: Variant) -> list[tuple[int, int, Terms]]:
    """For each template: the number in its name, how many devices it takes, and on what terms."""
    dialect = entry.dialect
    if variant.sharing:
        percents = entry.spec.percents
        return [(p, 1, dialect.terms(entry, variant, Share(percent=p))) for p in percents]
    if amounts := dialect.amounts(entry):
        return [(amount, 1, Terms({dialect.divisible: str(amount)})) for amount in amounts]
    counts = doubling(min(entry.spec.count, limits.DEVICES_PER_CLAIM))
    return [(count, count, dialect.terms(entry, variant, None)) for count in counts]


def _shared_claims(site: Site, entry: Entry, variant: Variant) -> dict[str, Claim]:
    """A template here would give each pod a whole GPU, and call it a share."""
    name = offer_name(site.class_name, entry, variant)
    exclusive = offer_name(site.class_name, entry, Variant(variant.partition))

    def claim(claim_name: str, share: Share) -> Claim:
        terms = entry.dialect.terms(entry, variant, share)
        return Claim(claim_name, (Request(entry.spec.name, exclusive, terms=terms),), shared=True)

    if variant.sharing != "MPS":
        return {"": claim(name, Share())}
    return {str(p): claim(f"{name}-{p}", Share(percent=p)) for p in entry.spec.percents}


def devices_per_node(site: Site) -> int:
    return sum(entry.spec.count for entry in site.claimed)


def _whole_node(site: Site) -> Iterator[Offer]:
    if not 0 < devices_per_node(site) <= limits.DEVICES_PER_CLAIM:
        return
    requests = []
    for entry in site.claimed:
        amounts = entry.dialect.amounts(entry)
        terms = Terms({entry.dialect.divisible: str(amounts[-1])} if amounts else {})
        through, selectors = str(entry.spec.device_class_name), class_selectors(entry, WHOLE)
        requests.append(Request(entry.spec.name, through, entry.spec.count, selectors, terms))
    name, at = f"{site.class_name}-node", At(site.entries[0].at.object, "spec.devices")
    gates = frozenset().union(*(e.dialect.gates(e, WHOLE).kubernetes for e in site.claimed))
    yield Offer(
        name, "every device of a node", at, {"": Claim(name, tuple(requests))}, Gates(gates)
    )
