"""`gpupools explain`."""

from collections.abc import Iterator
from dataclasses import dataclass

import click

from function.cli import common, documents
from function.cli.documents import Documents
from function.cli.places import homes, real_nodes
from function.cli.reconcile import Reconciled, World
from function.cli.workloads import Need, Place, needs_of
from function.core.objects import Json
from function.core.problems import At, Problem, Reason, errors, worst_first
from function.dra.matching import OverBudgetError, over_budget
from function.dra.node import node_of


@dataclass(frozen=True, slots=True)
class Finding:
    place: str
    problems: tuple[Problem, ...]

    @property
    def fits(self) -> bool:
        return not errors(self.problems)


@click.command("explain")
@click.argument("workload", type=common.PATH)
@common.paths_argument
@common.output_option("text")
def command(workload: str, paths: tuple[str, ...], output: str) -> None:
    """Say where a workload fits, and why it does not fit elsewhere.

    WORKLOAD holds Pods, Deployments, Jobs and the like, claims, templates or ModelDeployments.
    PATH holds classes and clusters, and may hold real ResourceSlices and DeviceClasses. The exit
    status is 1 if something fits nowhere.
    """
    asked, world = documents.read([workload]), World(documents.read(paths))
    results = world.reconcile()
    places = list(_places(asked, world.given, results))
    needs, problems = needs_of(asked)
    problems += [*asked.problems, *world.given.problems]
    problems += errors(problem for each in results for problem in each.result.problems)
    for found, name, what in ((needs, "WORKLOAD", "workload"), (places, "PATH", "class or node")):
        if not (found or problems):
            message, fix = f"there is no {what} with devices in it", "check the path"
            problems.append(At(name).error(Reason.EMPTY_REQUEST, message, fix))
    report = [(need, [_try(need, place) for place in places]) for need in needs]
    for need, findings in report:
        if places and not any(finding.fits for finding in findings):
            first = errors(findings[0].problems)[0]
            problems.append(
                need.at.error(first.reason, "it fits nowhere", "see each place's reason")
            )

    def place_of(problem: Problem) -> str:
        return asked.place(problem) or world.place(problem)

    if output == "json":
        common.print_json({"workloads": [_as_json(*entry) for entry in report]})
    else:
        for entry in report:
            _print(*entry)
    common.finish(problems, place_of)


def _places(asked: Documents, given: Documents, results: list[Reconciled]) -> Iterator[Place]:
    by_hand = [document.body for document in (*given.items, *asked.items)]
    found = homes(given, results)
    for home in found:
        for site in home.sites:
            name = home.result.xr.at.object + (f" pool {site.pool}" if site.pool else "")
            yield Place(name, node_of(site.entries), home.objects + by_hand, site)
    published = [body for home in found for body in home.objects]
    for real in real_nodes(given):
        yield Place(f"Node/{real.name}", real.node, published + by_hand)


def _try(need: Need, place: Place) -> Finding:
    try:
        return Finding(place.name, worst_first(need.judge(place)))
    except OverBudgetError:
        return Finding(place.name, (over_budget(need.at),))


def _as_json(need: Need, findings: list[Finding]) -> Json:
    places = [
        {"place": f.place, "fits": f.fits, "problems": [p.as_status() for p in f.problems]}
        for f in findings
    ]
    return {"object": need.at.object, "field": need.at.field, "places": places}


def _print(need: Need, findings: list[Finding]) -> None:
    click.secho(f"{need.at.object} {need.at.field}", bold=True)
    for finding in sorted(findings, key=lambda finding: not finding.fits):
        verdict = click.style("fits", fg="green") if finding.fits else click.style("no  ", fg="red")
        click.echo(f"  {verdict}  {finding.place}")
        for problem in finding.problems:
            where = problem.field.removeprefix(f"{need.at.field}.")
            where = (
                where if problem.object == need.at.object else f"{problem.object} {problem.field}"
            )
            click.echo(f"        {problem.reason}: {where}: {problem.message}")
            click.echo(f"        Fix: {problem.fix}")
