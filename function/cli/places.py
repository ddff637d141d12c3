"""The places where a pod could run: pools, classes that no pool uses, and real nodes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from function.api.base import INFERENCE_CLASS, INFERENCE_CLUSTER
from function.api.inference_cluster import Taint
from function.api.kubernetes import Slice
from function.api.parse import parse
from function.api.status import ClassStatus
from function.cli.documents import Documents, dig
from function.cli.reconcile import Reconciled
from function.compose import manifests
from function.core.objects import Json
from function.dra.offers import offers_of
from function.dra.publication import Listing
from function.dra.sites import Site
from function.dra.slices import RealNode, check_slice, read_node
from function.pools.classes import review


@dataclass(frozen=True, slots=True)
class Home:
    """An XR, with the sites that it has and the DRA objects that it publishes for them."""

    result: Reconciled
    sites: list[Site]
    objects: list[Json]


def sites_of(given: Documents) -> dict[str, Site]:
    """By the name of each class that can be read."""
    reviewed = (
        review(xr.metadata("name"), xr.body.get("spec"))
        for xr in given.composites
        if xr.kind == INFERENCE_CLASS
    )
    return {item.site.class_name: item.site for item in reviewed if item.site}


def homes(given: Documents, results: list[Reconciled]) -> list[Home]:
    classes = sites_of(given)
    clusters = [
        Home(result, list(_pools(result, classes)), _published(result))
        for result in results
        if result.xr.kind == INFERENCE_CLUSTER
    ]
    used = {site.class_name for home in clusters for site in home.sites}
    alone = []
    for result in results:
        site = classes.get(result.xr.metadata("name"))
        status = result.result.status
        if site and isinstance(status, ClassStatus) and status.device_class_names is not None:
            if published := _published(result):
                alone.append(Home(result, [site], published))
            elif site.class_name not in used:
                listings = [Listing(offer, (site,)) for offer in offers_of(site)]
                would = [item.body for item in manifests.of_listings(listings, [""])]
                alone.append(Home(result, [site], would))
    return clusters + alone


def _pools(result: Reconciled, classes: dict[str, Site]) -> Iterator[Site]:
    for pool in result.cluster_status.schedulable_pools or ():
        if pool.pod and (site := classes.get(pool.class_name or "")):
            taints = [Taint(key=t["key"], effect=t["effect"]) for t in pool.pod["tolerations"]]
            yield replace(site, pool=pool.name, taints=taints)


def _published(result: Reconciled) -> list[Json]:
    bodies = result.result.resources.values()
    return [dig(body, "spec", "forProvider", "manifest") or body for body in bodies]


def real_nodes(given: Documents) -> list[RealNode]:
    """A slice that the API server would refuse is left out, and added to the problems."""
    slices = defaultdict(list)
    for document in given.of_kind("ResourceSlice"):
        spec, problems = parse(Slice, document.body.get("spec"), document.at / "spec")
        problems += check_slice(spec, document.at / "spec") if spec else ()
        given.problems |= {problem: document.place(problem.field) for problem in problems}
        if spec and not problems:
            slices[spec.node_name or spec.pool.name].append(spec)
    return [read_node(name, slices[name]) for name in sorted(slices)]
