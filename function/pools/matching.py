"""Which entry of `nodePools` stands for which pool: by name, or across a rename."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from function.core import names
from function.core.problems import At, Problem, Reason, listed, quoted
from function.pools.observe import History


@dataclass
class Matching:
    by_name: dict[str, History] = field(default_factory=dict)
    """One for each entry. A new pool's is empty."""
    removed: dict[str, History] = field(default_factory=dict)
    """The pools that exist and have no entry, by the name that status gives them."""
    lapsed: int = 0
    """How many more entries have gone whose pools had no generation just then."""
    in_doubt: set[str] = field(default_factory=set)
    """The names, among either, that a mistaken rename may be about. Nothing is done to them."""
    problems: list[Problem] = field(default_factory=list)


def match(entries: Mapping[str, str | None], past: Mapping[str, History], at: At) -> Matching:
    """`entries` has the name of each entry, with its `previousName`."""
    named: dict[str, History] = {}
    for history in sorted(past.values(), key=lambda history: not history.live):
        named = dict.fromkeys(history.names, history) | named
    matching = Matching({name: named[name] for name in entries if name in named})
    for name, previous in entries.items():
        if not previous or previous == name or _is_done(named.get(name), previous):
            continue
        if mistake := _mistake(name, previous, entries, named):
            message, fix, involved = mistake
            field = at[name] / "previousName"
            matching.problems.append(field.error(Reason.INVALID_FIELD, message, fix))
            matching.in_doubt |= {name, *involved}
        elif previous in named and previous not in entries and not _is_live(named.get(name)):
            matching.by_name[name] = named[previous]
    for name in entries.keys() - matching.by_name.keys():
        pool_id = next(i for i in _ids_for(name) if i not in past or not past[i].names)
        matching.by_name[name] = past.get(pool_id) or History(pool_id)
    _add_unclaimed(matching, past)
    return matching


def _add_unclaimed(matching: Matching, past: Mapping[str, History]) -> None:
    claimed = {history.id for history in matching.by_name.values()}
    for history in (history for history in past.values() if history.id not in claimed):
        if history.live or history.unreadable:
            name = history.names[-1]
            taken = name in matching.by_name or name in matching.removed
            matching.removed[f"{name}.{history.id}" if taken else name] = history
        elif history.last_status:
            matching.lapsed += 1


def _is_live(history: History | None) -> bool:
    return bool(history and history.live)


def _is_done(own: History | None, previous: str) -> bool:
    """Once the rename has been made, its old name is free for another pool."""
    return own is not None and own.previous_name == previous


def _mistake(
    name: str, previous: str, entries: Mapping[str, str | None], named: Mapping[str, History]
) -> tuple[str, str, list[str]] | None:
    """A message, a fix, and the other pools that it puts in doubt."""
    own, source = named.get(name), named.get(previous)
    if not _is_live(source):
        unlisted = [
            n for n in named if _is_live(named[n]) and n not in {*entries, *entries.values()}
        ]
        if source or (own and (own.live or own.sizes_before)) or not unlisted:
            return None
        message = f"there is no pool {quoted(previous)}, and {listed(unlisted)} has no entry"
        return message, f"did you mean {unlisted[0]}? If not, remove previousName", unlisted
    if own and own is not source and (own.live or own.sizes_before):
        message = f"{previous} cannot be renamed, since there is a pool {name} already"
        return message, "remove previousName, or choose a name that no pool has", [previous]
    if previous in entries:
        message = f"{previous} is still the name of another entry"
        return message, f"rename the pool first, and use {previous} again afterwards", [previous]
    if Counter(entries.values())[previous] > 1:
        return f"another entry renames {previous} too", "keep previousName on one", [previous]
    return None


def _ids_for(name: str) -> Iterator[str]:
    """A pool's id is its first name, unless a renamed pool has that id."""
    yield name
    yield from (f"{names.slug(name, 33)}-{names.short_digest(name, n)}" for n in count())
