"""Read YAML or JSON as kubectl does, remembering lines, and within limits."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from function.core import limits

_STEP = re.compile(r"\[(.*?)\]|([^.\[]+)")
_MERGE = "tag:yaml.org,2002:merge"


class RefusedError(yaml.MarkedYAMLError):
    def __init__(self, problem: str, fix: str, mark: Any) -> None:
        super().__init__(problem=problem, problem_mark=mark)
        self.fix = fix


class _Loader(yaml.CSafeLoader):
    """Gives only what JSON can hold."""

    checked: set[int]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        if id(node) not in self.checked:  # Merging rewrites a node, and may repeat its keys.
            self.checked.add(id(node))
            _refuse_bad_keys(node)
        super().flatten_mapping(node)

    def construct_text(self, node: yaml.ScalarNode) -> str:
        return str(self.construct_scalar(node))

    def construct_number(self, node: yaml.ScalarNode) -> Any:
        if ":" in node.value or len(node.value) > 40:  # Base 60, or too long to be meant as one.
            return node.value
        whole = node.tag.endswith("int")
        return self.construct_yaml_int(node) if whole else self.construct_yaml_float(node)


for _tag in ("int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_number)
for _tag in ("timestamp", "value", "binary", "merge", "set", "omap", "pairs"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_text)


def _refuse_bad_keys(node: yaml.MappingNode) -> None:
    seen = set()
    for key, _ in node.value:
        if not isinstance(key, yaml.ScalarNode):
            fix = "if this is a template such as {{ name }}, render it or put it in quotes"
            raise RefusedError("a key is not text", fix, key.start_mark)
        if key.value in seen and key.tag != _MERGE:
            fix = "remove one; two objects need a line of --- between them"
            raise RefusedError(f"the key {key.value} is given twice", fix, key.start_mark)
        seen.add(key.value)


def load(data: bytes) -> Iterator[tuple[Any, yaml.Node]]:
    """Each document, with its node. Raises yaml.YAMLError."""
    _refuse_excess(data)
    loader = _Loader(data)
    while loader.check_node() and (node := loader.get_node()):
        loader.checked = set()
        try:
            yield loader.construct_document(node), node
        except (ValueError, KeyError, TypeError) as error:
            fix = "remove its tag, or put it in quotes"
            raise RefusedError(f"a value is unreadable: {error}", fix, node.start_mark) from None


def _refuse_excess(data: bytes) -> None:
    """From the stream of events, before anything recursive sees the text."""
    anchors: dict[str, tuple[int, int]] = {}  # The nodes that each stands for, and their depth.
    stack: list[list[Any]] = [[None, 0, 0]]
    aliased = 0
    for event in yaml.parse(data, yaml.CSafeLoader):
        anchor, size, depth = getattr(event, "anchor", None), 1, 0
        if isinstance(event, yaml.CollectionStartEvent):
            anchors.pop(anchor or "", None)
            stack.append([anchor, 1, 0])
            anchor, size = None, 0
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, size, depth = stack.pop()
            depth += 1
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                problem, fix = f"*{anchor} has no finished anchor", f"define &{anchor} before it"
                raise RefusedError(problem, fix, event.start_mark)
            (size, depth), anchor = anchors[anchor], None
            aliased += size
        if anchor:
            anchors[anchor] = size, depth
        stack[-1][1:] = stack[-1][1] + size, max(stack[-1][2], depth)
        if len(stack) - 1 + depth > limits.YAML_DEPTH:
            problem = f"it nests deeper than {limits.YAML_DEPTH} levels"
            raise RefusedError(problem, "flatten it", event.start_mark)
        if aliased > limits.YAML_ALIASED_NODES:
            problem = f"its aliases stand for more than {limits.YAML_ALIASED_NODES} values"
            raise RefusedError(problem, "use fewer aliases", event.start_mark)


def child(node: yaml.Node, step: str) -> tuple[yaml.Node, yaml.Node] | None:
    """Where an entry starts, and its value: by key, or in a list by name, key or index."""
    if isinstance(node, yaml.MappingNode):
        return next(
            ((key, value) for key, value in reversed(node.value) if key.value == step), None
        )
    if not isinstance(node, yaml.SequenceNode):
        return None
    for item in node.value:
        if any((named := child(item, key)) and named[1].value == step for key in ("name", "key")):
            return item, item
    if step.isdecimal() and int(step) < len(node.value):
        return node.value[int(step)], node.value[int(step)]
    return None


def line_of(node: yaml.Node, field: str) -> int:
    """Of the field or, if it is missing, of the nearest thing that should hold it."""
    start = node
    for item, name in _STEP.findall(field):
        if not (found := child(node, item or name)):
            break
        start, node = found
    return int(start.start_mark.line) + 1


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Go's reader also takes y, n and 1e3 for something other than text.
        misread = re.fullmatch(r"[yYnN]|[-+]?[0-9][0-9a-fA-F_.oxX+-]*", text)
        style = "|" if "\n" in text else "'" if misread else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump(documents: list[Any]) -> str:
    return yaml.dump_all(
        documents,
        Dumper=_Dumper,
        explicit_start=True,
        sort_keys=False,
        allow_unicode=True,
        width=-1,
    )
