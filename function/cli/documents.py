"""The objects in a command's PATHs, each with where it came from."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from function.api.base import API_VERSION
from function.cli import yaml_files
from function.compose import COMPOSERS
from function.core import limits
from function.core.objects import Json, Kind
from function.core.problems import At, Problem, Reason, nearest, quoted

_SUFFIXES = (".yaml", ".yml", ".json")
_ROOT_FIELDS = ("apiVersion", "kind", "metadata", "spec", "status")


def dig(value: Any, *path: str) -> Any:
    """None wherever the path leaves off: these are other people's objects, unvalidated."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


@dataclass(frozen=True, slots=True)
class Document:
    body: Json
    file: str
    node: yaml.Node

    @property
    def kind(self) -> Kind:
        return Kind(str(self.body.get("apiVersion") or ""), str(self.body.get("kind") or ""))

    def metadata(self, *path: str) -> str:
        value = dig(self.body, "metadata", *path)
        return value if isinstance(value, str) else ""

    @property
    def at(self) -> At:
        return At(f"{self.kind.kind}/{self.metadata('name')}")

    def place(self, path: str = "") -> str:
        return f"{self.file}:{yaml_files.line_of(self.node, path)}"


@dataclass
class Documents:
    items: list[Document] = field(default_factory=list)
    problems: dict[Problem, str] = field(default_factory=dict)
    """With the file and line of each."""

    def of_kind(self, *kinds: str) -> list[Document]:
        return [document for document in self.items if document.kind.kind in kinds]

    @property
    def composites(self) -> list[Document]:
        ours = (document for document in self.items if document.kind in COMPOSERS)
        return sorted(ours, key=lambda document: document.at.object)

    def place(self, problem: Problem) -> str:
        found = (d.place(problem.field) for d in self.items if d.at.object == problem.object)
        return self.problems.get(problem) or next(found, "")


def read(paths: Iterable[str]) -> Documents:
    documents = Documents()
    first: dict[str, Document] = {}
    for file in dict.fromkeys(file for path in paths for file in _files(path)):
        for document in _read_file(file, documents.problems):
            problems = list(_check(document))
            twin = (
                first.setdefault(document.at.object, document)
                if document.kind in COMPOSERS
                else None
            )
            if twin and twin.body.get("spec") != document.body.get("spec"):
                message = f"it is also at {twin.place()}, with another spec"
                problems.append(document.at.error(Reason.DUPLICATE_OBJECT, message, "remove one"))
            documents.problems |= {problem: document.place(problem.field) for problem in problems}
            if not problems and twin in (None, document):
                documents.items.append(document)
    return documents


def _files(path: str) -> list[str]:
    if path == "-" or not (folder := Path(path)).is_dir():
        return [path]
    return [
        str(file)
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in _SUFFIXES and not file.is_dir()
        if not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]


def _read_file(file: str, problems: dict[Problem, str]) -> list[Document]:
    name = "<stdin>" if file == "-" else file
    at, place = At(Path(name).name), name
    try:
        with sys.stdin.buffer if file == "-" else Path(file).open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
        if len(data) <= limits.FILE_BYTES:
            loaded = yaml_files.load(data)
            return [document for body, node in loaded for document in _objects(body, name, node)]
        message = f"it is larger than {limits.FILE_BYTES // limits.MIB} MiB"
        problem = at.error(Reason.LIMIT_EXCEEDED, message, "split it")
    except OSError as error:
        problem = at.error(Reason.UNREADABLE_FILE, str(error.strerror), "check its permissions")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        place = f"{name}:{line}"
        fix = getattr(error, "fix", "correct the YAML; indent with spaces, and quote odd text")
        message = ", ".join(filter(None, (error.context, error.problem)))
        problem = at.error(Reason.UNREADABLE_FILE, f"{message}, near {_excerpt(data, line)}", fix)
    except yaml.YAMLError as error:
        problem = at.error(Reason.UNREADABLE_FILE, str(error).split("\n")[0], "save it as UTF-8")
    problems[problem] = place
    return []


def _excerpt(data: bytes, line: int) -> str:
    """The line and the one before it, with tabs and other invisible characters made visible."""
    lines = data.splitlines()[max(line - 2, 0) : line]
    return " ".join(ascii(text[:60].decode(errors="replace")) for text in lines)


def _objects(body: Any, file: str, node: yaml.Node) -> Iterator[Document]:
    if str(dig(body, "kind")).endswith("List") and (items := yaml_files.child(node, "items")):
        yield from _objects(body["items"], file, items[1])
    elif isinstance(body, list):
        for item, item_node in zip(body, node.value, strict=True):
            yield from _objects(item, file, item_node)
    elif isinstance(body, dict):
        yield Document(body, file, node)
    elif body is not None:
        fix = "give Kubernetes manifests"
        raise yaml_files.RefusedError(f"{quoted(body)} is not an object", fix, node.start_mark)


def _check(document: Document) -> Iterator[Problem]:
    """Other kinds are passed over, so a slip in the few lines that name a kind must not be."""
    kind, at = document.kind, document.at
    meant = nearest(kind.kind, (ours.kind for ours in COMPOSERS), cutoff=0.9)
    of_our_group = nearest(kind.api_version, [API_VERSION], cutoff=0.8)
    if kind not in COMPOSERS:
        if (of_our_group and (meant or not kind.kind)) or (meant and not kind.api_version):
            fix = f"write apiVersion: {API_VERSION} and kind: {meant or 'InferenceCluster'}"
            message = f"there is no kind {quoted(kind.kind)} in {quoted(kind.api_version)}"
            yield (at / "kind").error(Reason.UNKNOWN_KIND, message, fix)
        return
    for name in document.body:
        if name not in _ROOT_FIELDS:
            guess = nearest(name, _ROOT_FIELDS)
            fix = f"did you mean {guess}?" if guess else "indent it, if it belongs under spec"
            yield (at / name).error(Reason.UNKNOWN_FIELD, "there is no such field", fix)
    if _depth(document.body.get("spec")) > limits.OBJECT_DEPTH:
        message = f"it nests deeper than {limits.OBJECT_DEPTH} levels"
        yield (at / "spec").error(Reason.LIMIT_EXCEEDED, message, "flatten it")


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inner), default=0)
