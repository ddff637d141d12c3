"""Requests and responses as plain values, through the SDK's messages and not our decoder."""

import asyncio
import marshal
from dataclasses import dataclass
from functools import cached_property, lru_cache

from crossplane.function import logging
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.fn import FunctionRunner

logging.configure(logging.Level.DISABLED)
_LOOP = asyncio.new_event_loop()


def plain(struct):
    """A Struct as JSON values. Crossplane writes a whole double as an integer."""
    return {key: _plain_value(value) for key, value in struct.fields.items()}


def _plain_value(value):
    inner = getattr(value, kind := value.WhichOneof("kind"))
    if kind == "struct_value":
        return plain(inner)
    if kind == "list_value":
        return [_plain_value(item) for item in inner.values]
    if kind == "number_value" and inner.is_integer():
        return int(inner)
    return None if kind == "null_value" else inner


def in_process(**options):
    runner = FunctionRunner(**options)
    return lambda request: _LOOP.run_until_complete(runner.RunFunction(request, None))


def put_object(message, body):
    """Tests send the same few objects thousands of times, so each is encoded once."""
    message.resource.CopyFrom(_encoded(marshal.dumps(body, 2)))


@lru_cache(4096)
def _encoded(marshalled):
    struct = Struct()
    struct.update(marshal.loads(marshalled))
    return struct


@lru_cache(4096)
def _decoded(data):
    return marshal.dumps(plain(Struct.FromString(data)))


def request_for(xr, observed=None, settings=None):
    request = fnv1.RunFunctionRequest()
    request.meta.capabilities.append(fnv1.CAPABILITY_CAPABILITIES)
    put_object(request.observed.composite, xr)
    request.input.update(settings or {})
    for key, body in (observed or {}).items():
        put_object(request.observed.resources[key], body)
    return request


def selects(selector, body):
    metadata = body["metadata"]
    return (
        selector.kind == body["kind"]
        and selector.api_version == body["apiVersion"]
        and selector.namespace in ("", metadata.get("namespace"))
        and selector.match_name in ("", metadata["name"])
        and dict(selector.match_labels.labels).items() <= metadata.get("labels", {}).items()
    )


def converse(call, request, objects, *, legacy=False, lose=(), prefetched=None):
    """Crossplane's loop. Leaves the last request in `request`, and returns its response.

    Versions after 2.3 answer the last reconcile's requirements, `prefetched`, in the first call.
    """
    asks, answers = ("extra_resources",) * 2 if legacy else ("resources", "required_resources")
    asked = prefetched or fnv1.Requirements()
    for _ in range(6):
        request.ClearField(answers)
        for key, selector in getattr(asked, asks).items():
            if not key.startswith(tuple(lose)):
                items = getattr(request, answers)[key].items
                for body in (body for body in objects if selects(selector, body)):
                    put_object(items.add(), body)
        response = call(request)
        if Reply(response).fatal or response.requirements == asked:
            return response
        asked = response.requirements
        request.context.CopyFrom(response.context)
    raise AssertionError("requirements didn't stabilize")


@dataclass
class Reply:
    response: fnv1.RunFunctionResponse

    @property
    def fatal(self):
        return next((r for r in self.response.results if r.severity == fnv1.SEVERITY_FATAL), None)

    @cached_property
    def resources(self):
        desired = self.response.desired.resources
        data = {k: v.resource.SerializeToString(deterministic=True) for k, v in desired.items()}
        return {key: marshal.loads(_decoded(data[key])) for key in sorted(data)}

    @cached_property
    def status(self):
        return plain(self.response.desired.composite.resource).get("status", {})

    @property
    def problems(self):
        return self.status.get("problems", [])

    @property
    def reasons(self):
        return {problem["reason"] for problem in self.problems}

    def problem(self, reason):
        """The message and fix of the one problem with this reason."""
        (found,) = (problem for problem in self.problems if problem["reason"] == reason)
        return f"{found['message']}. {found['fix']}"

    def condition(self, kind):
        (found,) = (condition for condition in self.response.conditions if condition.type == kind)
        return found

    @property
    def settled(self):
        return self.condition("PoolsSettled").status == fnv1.STATUS_CONDITION_TRUE

    @property
    def ready(self):
        desired = self.response.desired
        each = (resource.ready == fnv1.READY_TRUE for resource in desired.resources.values())
        return not self.fatal and desired.composite.ready != fnv1.READY_FALSE and all(each)

    @property
    def ttl(self):
        return self.response.meta.ttl.seconds

    @property
    def manifests(self):
        """What reaches the workload cluster."""
        bodies = self.resources.values()
        inner = (body["spec"].get("forProvider", {}).get("manifest") or body for body in bodies)
        return [
            body
            for body in inner
            if "." not in body["apiVersion"] or "k8s.io/" in body["apiVersion"]
        ]
