"""`gpupools offers`."""

from collections.abc import Iterator

import click

from function.cli import common, documents
from function.cli.places import Home, homes
from function.cli.reconcile import World
from function.core import names
from function.core.objects import Json
from function.core.problems import listed
from function.dra.by_name import has_policy, resource_name
from function.dra.features import Features
from function.dra.publication import publish
from function.dra.sites import pod_fields, pools_of


@click.command("offers")
@common.paths_argument
@common.output_option("text")
def command(paths: tuple[str, ...], output: str) -> None:
    """List what workloads can ask for, and how."""
    world = World(documents.read(paths))
    results = world.reconcile()
    offers = [offer for home in homes(world.given, results) for offer in _offers(home)]
    if output == "json":
        common.print_json({"offers": offers})
    for xr in dict.fromkeys(offer["xr"] for offer in offers if output == "text"):
        click.echo(xr)
        rows = (_row(offer) for offer in offers if offer["xr"] == xr)
        common.print_table(("OFFER", "GIVES", "POOLS", "ASK WITH", "OR IN LIMITS"), rows)
        click.echo()
    common.finish(world.problems(results), world.place)


def _offers(home: Home) -> Iterator[Json]:
    xr = home.result.xr
    made = {(body["kind"], body["metadata"]["name"]) for body in home.objects}
    our_policy = has_policy(home.objects)
    for listing in publish(home.sites, Features(None, frozenset(), xr.at)).listings:
        offer, by_name = listing.offer, resource_name(listing)
        if made.issuperset(listing.object_names):
            served = by_name and (our_policy or not by_name.startswith(f"{names.DOMAIN}/"))
            yield {
                "xr": xr.at.object,
                "name": offer.name,
                "gives": offer.summary,
                "pools": list(pools_of(listing.sites)),
                "kind": next(iter(offer.claims.values())).kind.kind,
                "claims": [claim.name for claim in offer.claims.values()],
                "amounts": [int(amount) for amount in offer.claims if amount],
                "resourceName": by_name if served else None,
                "pod": pod_fields(listing.sites, offer.node_labels),
            }
    for claim in filter(lambda claim: claim.kind, home.result.cluster_status.claims or ()):
        own = {"gives": "a claim of the cluster", "claims": [claim.name], "amounts": []}
        yield {"xr": xr.at.object, **claim.as_json(), **own, "resourceName": None}


def _row(offer: Json) -> list[str]:
    amounts = ",".join(map(str, offer["amounts"]))
    amounts = f"{{{amounts}}}" if "," in amounts else amounts
    how = "shared claim" if offer["kind"] == "ResourceClaim" else "template"
    return [
        offer["name"],
        offer["gives"],
        listed(offer["pools"]) or "-",
        f"{how} {offer['name']}{'-' if amounts else ''}{amounts}",
        f"{offer['resourceName']}: {amounts}" if offer["resourceName"] else "-",
    ]
