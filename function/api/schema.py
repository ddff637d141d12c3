"""The models as structural OpenAPI schemas, which is what XRDs and CRDs hold."""

from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from function.api.base import Model
from function.core.objects import Json


class _Plain(GenerateJsonSchema):
    def nullable_schema(self, schema: Any) -> Json:
        return self.generate_inner(schema["schema"])  # An optional field is absent, never null.

    def model_schema(self, schema: Any) -> Json:
        model: type[Model] = schema["cls"]
        generated = super().model_schema(schema)
        generated.pop("description", None)  # A docstring is for those who read the code.
        if rules := list(_validations(model)):
            generated["x-kubernetes-validations"] = rules
        return generated

    def encode_default(self, dft: Any) -> Any:
        return {} if isinstance(dft, Model) else super().encode_default(dft)

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def _validations(model: type[Model]) -> Iterator[Json]:
    for rule in model.rules:
        yield {"rule": rule.cel, "message": f"{rule.message}: {rule.fix}"}
    for cel, message in model.transitions.items():
        yield {"rule": cel, "message": message}


def structural(model: type[Model]) -> Json:
    schema = model.model_json_schema(schema_generator=_Plain)
    return _inlined(schema, schema.pop("$defs", {}))


def _inlined(schema: Json, definitions: Json) -> Json:
    if reference := schema.get("$ref"):
        schema = definitions[reference.rpartition("/")[2]] | schema
    result = {k: v for k, v in schema.items() if k not in ("$ref", "title") and v is not None}
    if "const" in result:
        result["enum"] = [result.pop("const")]
    if result.pop("exclusiveMaximum", None):  # The bounds of an int64.
        result = {k: v for k, v in result.items() if k != "minimum"} | {"format": "int64"}
    extra = result.pop("additionalProperties", False)
    if extra is True:
        result["x-kubernetes-preserve-unknown-fields"] = True
    elif extra:
        result["additionalProperties"] = _inlined(extra, definitions)
    if "items" in result:
        result["items"] = _inlined(result["items"], definitions)
    if properties := result.pop("properties", None):
        result["properties"] = {k: _inlined(v, definitions) for k, v in properties.items()}
    first = ("description", "type")
    return {key: result[key] for key in first if key in result} | result
