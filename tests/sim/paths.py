"""Fields by the paths that problems use, such as spec.nodePools[l4].nodeCount."""

import re
from functools import lru_cache

_STEP = re.compile(r"\[(.*?)\]|([^.\[]+)")


@lru_cache(1024)
def _steps(path):
    return tuple(item or name for item, name in _STEP.findall(path))


def _index(entries, step):
    names = [entry.get("name") if isinstance(entry, dict) else None for entry in entries]
    return names.index(step) if step in names else int(step) if step.isdecimal() else len(entries)


def get(value, path):
    """None if it is absent."""
    for step in _steps(path):
        if isinstance(value, list):
            value = value[index] if (index := _index(value, step)) < len(value) else None
        else:
            value = (value or {}).get(step)
    return value


def put(root, path, value):
    """Set a field, or with None remove it. A name that a list lacks is appended."""
    *parents, last = _steps(path)
    holder = root
    for step in parents:
        is_list = isinstance(holder, list)
        holder = holder[_index(holder, step)] if is_list else holder.setdefault(step, {})
    if isinstance(holder, list):
        index = _index(holder, last)
        holder[index : index + 1] = [] if value is None else [value]
    elif value is None:
        holder.pop(last, None)
    else:
        holder[last] = value
    return root


def leaves(value, path=""):
    """The path and value of everything that holds nothing else."""
    if isinstance(value, dict | list) and value:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, f"{path}[{step}]")
    else:
        yield path, value
