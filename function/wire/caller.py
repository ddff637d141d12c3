"""Build a request as Crossplane would, for the command line."""

from collections.abc import Iterable, Mapping

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.core.objects import Json
from function.wire.request import Extract, extract
from function.wire.sdk import from_sdk


def call(
    xr: Json, observed: Mapping[str, Json], found: Mapping[str, Iterable[Json]], settings: Json
) -> Extract:
    request = fnv1.RunFunctionRequest()
    request.meta.capabilities.append(fnv1.CAPABILITY_REQUIRED_RESOURCES)
    request.input.update(settings)
    request.observed.composite.resource.update(xr)
    for key, body in observed.items():
        request.observed.resources[key].resource.update(body)
    for key, bodies in found.items():
        items = request.required_resources[key].items
        for body in bodies:
            items.add().resource.update(body)
    return extract(from_sdk(request))
