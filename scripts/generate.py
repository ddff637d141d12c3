"""Write every file that follows from the models. A test fails if one of them is stale."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from json import dumps
from pathlib import Path
from typing import Any, get_args

from function.api import status
from function.api.base import (
    CAPACITY_RESERVATION,
    INFERENCE_CLASS,
    INFERENCE_CLUSTER,
    Model,
)
from function.api.cluster_source import Cluster
from function.api.function_input import INPUT, Input
from function.api.inference_class import ClassSpec
from function.api.inference_cluster import ClusterSpec
from function.api.reservation import ReservationSpec
from function.api.schema import structural
from function.cli.yaml_files import dump
from function.core.objects import Json, Kind
from function.core.problems import Reason
from scripts.manual_sections import with_sections

ROOT = Path(__file__).parents[1]
NOTE = "Written by scripts/generate.py from function/api. Do not edit."
VALID = '.status.conditions[?(@.type=="Valid")].status'


@dataclass(frozen=True)
class Composite:
    kind: Kind
    plural: str
    summary: str
    spec: type[Model]
    status: type[Model]
    columns: dict[str, str]
    short_names: list[str] = field(default_factory=list)


COMPOSITES = [
    Composite(
        INFERENCE_CLASS,
        "inferenceclasses",
        "A machine, and the devices that one node of it has.",
        ClassSpec,
        status.ClassStatus,
        {"PROVIDER": ".spec.provisioning.provider", "ROLE": ".status.role", "VALID": VALID},
        ["icl"],
    ),
    Composite(
        INFERENCE_CLUSTER,
        "inferenceclusters",
        "Node pools on a cluster that exists, and the DRA objects that reach their devices.",
        ClusterSpec,
        status.ClusterStatus,
        {
            "SOURCE": ".spec.cluster.source",
            "VALID": VALID,
            "POOLS": '.status.conditions[?(@.type=="PoolsSettled")].reason',
        },
        ["ic"],
    ),
    Composite(
        CAPACITY_RESERVATION,
        "capacityreservations",
        "Capacity that was bought ahead, for pools to refer to.",
        ReservationSpec,
        status.Status,
        {"PROVIDER": ".spec.provider"},
    ),
]


def root_schema(composite: Composite) -> Json:
    schema: Json = {
        "description": composite.summary,
        "type": "object",
        "required": ["spec"],
        "properties": {"spec": structural(composite.spec), "status": structural(composite.status)},
    }
    if composite.kind == INFERENCE_CLUSTER:
        # Crossplane puts its own schema of conditions in place of this, which the rules need.
        fields = {"type": {"type": "string"}, "reason": {"type": "string"}}
        condition = {
            "type": "object",
            "properties": fields,
            "x-kubernetes-preserve-unknown-fields": True,
        }
        schema["properties"]["status"]["properties"]["conditions"] = {
            "type": "array",
            "maxItems": 64,
            "items": condition,
        }
        schema["x-kubernetes-validations"] = list(identity_rules())
    return schema


def identity_rules() -> Iterator[Json]:
    """A field that says which cluster this is can be filled in, and then never changed, unless
    the function has found that what was filled in is not the pools' cluster.
    """
    mismatch = (
        "has(oldSelf.status) && has(oldSelf.status.conditions) && oldSelf.status.conditions"
        f".exists(c, has(c.reason) && c.reason == '{Reason.CLUSTER_MISMATCH}')"
    )
    for block, declared in Cluster.model_fields.items():
        model = next(iter(get_args(declared.annotation)), None)
        for name in getattr(model, "identity_fields", ()):
            new, old = f"self.spec.cluster.{block}", f"oldSelf.spec.cluster.{block}"
            unset = f"!has({old}) || !has({new}) || !has({old}.{name})"
            same = f"has({new}.{name}) && {new}.{name} == {old}.{name}"
            yield {
                "rule": f"{unset} || ({same}) || ({mismatch})",
                "message": f"{name} says which cluster this is, and cannot change",
                "fieldPath": f".spec.cluster.{block}.{name}",
            }


def xrd(composite: Composite) -> Json:
    group, name = composite.kind.group, f"{composite.plural}.{composite.kind.group}"
    names = {
        "kind": composite.kind.kind,
        "plural": composite.plural,
        "categories": ["crossplane", "modelplane", "platform"],
    }
    version = {
        "name": "v1alpha1",
        "served": True,
        "referenceable": True,
        "additionalPrinterColumns": [
            {"name": heading, "type": "string", "jsonPath": path}
            for heading, path in composite.columns.items()
        ],
        "schema": {"openAPIV3Schema": root_schema(composite)},
    }
    spec = {
        "group": group,
        "scope": "Cluster",
        "names": names | ({"shortNames": composite.short_names} if composite.short_names else {}),
        "defaultCompositionRef": {"name": f"gpupools-{composite.kind.kind.lower()}"},
        "versions": [version],
    }
    return Kind("apiextensions.crossplane.io/v2", "CompositeResourceDefinition").named(
        name, spec=spec
    )


def input_crd() -> Json:
    schema = structural(Input)
    schema["properties"] |= {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
    }
    version = {"name": "v1beta1", "served": True, "storage": True}
    spec = {
        "group": INPUT.group,
        "scope": "Namespaced",
        "names": {"kind": INPUT.kind, "plural": "inputs", "categories": ["crossplane"]},
        "versions": [version | {"schema": {"openAPIV3Schema": schema}}],
    }
    crd = Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    return crd.named(f"inputs.{INPUT.group}", spec=spec)


def for_editors(schema: Any) -> Any:
    """Plain JSON Schema, in which a misspelt field is an error."""
    if not isinstance(schema, dict):
        return schema
    plain = {k: for_editors(v) for k, v in schema.items() if not k.startswith("x-kubernetes")}
    closed = plain.get("type") == "object" and "properties" in plain
    return plain | ({"additionalProperties": False} if closed else {})


def json_schema(composite: Composite) -> Json:
    schema = for_editors(root_schema(composite))
    schema["properties"]["spec"]["properties"]["crossplane"] = {"type": "object"}
    schema["properties"] |= {
        "apiVersion": {"const": composite.kind.api_version},
        "kind": {"const": composite.kind.kind},
        "metadata": {"type": "object"},
        "status": {"type": "object"},
    }
    schema["required"] = ["apiVersion", "kind", "metadata", "spec"]
    return {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": NOTE, **schema}


def type_name(schema: Json) -> str:
    if "enum" in schema:
        return ", ".join(schema["enum"])
    if "items" in schema:
        return f"list of {type_name(schema['items'])}"
    if "additionalProperties" in schema:
        return f"map of {type_name(schema['additionalProperties'])}"
    bounds = f" {schema.get('minimum', '')}..{schema.get('maximum', '')}"
    return str(schema["type"]) + (bounds if bounds != " .." else "")


def rows(schema: Json, path: str) -> Iterator[str]:
    for name, child in schema.get("properties", {}).items():
        default = "required" if name in schema.get("required", ()) else ""
        if child.get("default") not in (None, {}, [], ""):
            default = f"`{dumps(child['default'])}`"
        text = child.get("description", "").replace("<", "&lt;")
        yield f"| `{path}{name}` | {type_name(child)} | {default} | {text} |"
        inner = child.get("items") or child.get("additionalProperties")
        yield from rows(inner or child, f"{path}{name}{'[]' if inner else ''}.")


def table(title: str, schema: Json) -> list[str]:
    head = ["| Field | Type | Default | Meaning |", "|---|---|---|---|"]
    return ["", title, "", *head, *rows(schema, "")]


def reference() -> str:
    lines = ["# API reference", "", f"<!-- {NOTE} -->", ""]
    lines.append(f"All three kinds are cluster scoped, in `{INFERENCE_CLASS.api_version}`.")
    for composite in COMPOSITES:
        lines += ["", f"## {composite.kind.kind}", "", composite.summary]
        lines += table("### spec", structural(composite.spec))
        lines += table("### status", structural(composite.status))
    settings = structural(Input)
    settings["properties"] = {k: v for k, v in settings["properties"].items() if "description" in v}
    lines += table(f"## The function's input: `{INPUT.api_version}`, `{INPUT.kind}`", settings)
    return "\n".join([*lines, ""])


def generated() -> dict[str, str]:
    files = {
        "docs/api.md": reference(),
        "docs/changing-pools.md": with_sections((ROOT / "docs/changing-pools.md").read_text()),
        "package/function/input.yaml": f"# {NOTE}\n{dump([input_crd()])}",
    }
    for composite in COMPOSITES:
        name = composite.kind.kind.lower()
        files[f"xrds/{name}.yaml"] = f"# {NOTE}\n{dump([xrd(composite)])}"
        files[f"schemas/{name}.json"] = dumps(json_schema(composite), indent=2) + "\n"
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text)
