"""The options that commands share, and how they all report."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn, get_args

import click

from function.api.base import DeletionPolicy
from function.cli import yaml_files
from function.core.objects import Json
from function.core.problems import Problem, Severity, errors, worst_first

PATH = click.Path(exists=True, allow_dash=True)
_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTICE: "cyan"}

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
namespace_option = click.option(
    "--namespace", metavar="NAME", help="The function input's namespace, if not the default."
)
deletion_policy_option = click.option(
    "--deletion-policy",
    type=click.Choice(get_args(DeletionPolicy)),
    help="The function input's deletionPolicy, if it has one.",
)


def output_option(default: str) -> Callable[..., Any]:
    formats = click.Choice([default, "json"])
    return click.option("--output", "-o", type=formats, default=default, show_default=True)


def observed_option(*, required: bool) -> Callable[..., Any]:
    text = "What exists now, as kubectl get -o yaml or gpupools render prints it. Repeatable."
    return click.option("--observed", type=PATH, multiple=True, required=required, help=text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False))


def print_objects(objects: list[Json], output: str) -> None:
    if output == "json":
        print_json({"apiVersion": "v1", "kind": "List", "items": objects})
    elif objects:
        click.echo(yaml_files.dump(objects), nl=False)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = [headings, *rows]
    widths = [max(len(row[column]) for row in table) for column in range(len(headings))]
    for row in table:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        click.secho(line.rstrip(), bold=row is headings)


def located(problems: Iterable[Problem], place: Callable[[Problem], str]) -> list[Json]:
    entries = []
    for problem in worst_first(problems):
        file, _, line = place(problem).rpartition(":")
        where = {"file": file, "line": int(line)} if line.isdecimal() else {"file": place(problem)}
        entries.append(problem.as_status() | (where if where["file"] else {}))
    return entries


def finish(problems: Iterable[Problem], place: Callable[[Problem], str]) -> NoReturn:
    """Print the problems, and exit as they deserve."""
    found = worst_first(problems)
    for problem in found:
        label = click.style(f"{problem.severity.lower()}", fg=_COLOURS[problem.severity], bold=True)
        where = f"{place(problem)}: " if place(problem) else ""
        click.echo(f"{where}{label}: {problem.reason}: {problem}", err=True)
    raise SystemExit(1 if errors(found) else 0)
