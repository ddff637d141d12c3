"""The parts of docs/changing-pools.md that follow from the code: the fields, and the rollout."""

import re
from collections import defaultdict
from collections.abc import Iterator

from function.clouds import CLOUDS
from function.pools.changes import declarations, declared_for
from function.pools.model import Change, Pool
from function.pools.rollout import TRANSITIONS, State

# A field of the record that users write under another name, or do not write at all.
_WRITTEN_AS = {
    "cloud": "source",
    "cluster": "region, location, clusterName, clusterId, project",
    "reservationName": "reservationRef (another name for the same reservation)",
    "minNodes": "minNodeCount",
    "maxNodes": "maxNodeCount",
    "accelerator": "the accelerator's label",
    "autoscaled": "",
    "hasOwnPolicy": "",
    "settings": "",
}


def kinds_of_change() -> Iterator[str]:
    everywhere = dict(declarations(Pool))
    rows: dict[tuple[Change, str], list[str]] = defaultdict(list)
    for name, declared in everywhere.items():
        others = [s for s, cloud in CLOUDS.items() if declared_for(cloud)[name] != declared]
        where = f"All but {', '.join(others)}" if others else "All"
        rows[declared.change, where].append(_WRITTEN_AS.get(declared.shown_as, declared.shown_as))
    for source, cloud in CLOUDS.items():
        own = [field for name, field in declared_for(cloud).items() if field != everywhere[name]]
        for declared in (*own, *dict(declarations(cloud.settings_model)).values()):
            rows[declared.change, source].append(declared.shown_as)
    yield from ("| Kind of change | Clouds | Fields |", "|---|---|---|")
    for change, where in sorted(rows, key=lambda row: list(Change).index(row[0])):
        fields = ", ".join(filter(None, rows[change, where]))
        yield f"| {change.capitalize()} | {where} | {fields} |"


def rollout() -> Iterator[str]:
    yield from ("```mermaid", "stateDiagram-v2", f"  [*] --> {State.ABSENT}")
    for state in State:
        rows = [row for row in TRANSITIONS if row.state is state]
        labels: dict[State, list[str]] = defaultdict(list)
        for number, row in enumerate(rows, 1):
            when = (row.condition or "otherwise").replace("_", " ")
            labels[row.then].append(f"{number}. {when} - {row.action}" if rows[1:] else row.action)
        yield from (f"  {state} --> {then}: {'<br>'.join(lines)}" for then, lines in labels.items())
    yield f"  {State.STEADY} --> {State.OUTDATED}: an edit needs new nodes"
    yield "```"


def with_sections(page: str) -> str:
    """The page, with what stands between each pair of markers written afresh."""
    for name, lines in {"kinds of change": kinds_of_change(), "rollout": rollout()}.items():
        start, end = f"<!-- Generated: {name} -->", "<!-- End -->"
        section = "\n".join([start, *lines, end])
        page = re.sub(f"{start}.*?{end}", section.replace("\\", "\\\\"), page, flags=re.DOTALL)
    return page
