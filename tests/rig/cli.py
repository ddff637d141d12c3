"""The command line, in process."""

import json

from click.testing import CliRunner

from function.main import gpupools

KEY = "crossplane.io/composition-resource-name"


def run(*arguments, stdin=None):
    return CliRunner().invoke(gpupools, [*map(str, arguments)], stdin, catch_exceptions=False)


def report(*arguments):
    return json.loads(run(*arguments, "--output", "json").stdout)


def errors_in(*paths):
    return [p for p in report("check", *paths)["problems"] if p["severity"] == "Error"]


def composed_by(name, folder):
    """What `gpupools render` prints after one XR, by key."""
    composed, current = {}, None
    for body in report("render", folder)["items"]:
        if "status" in body:
            current = f"{body['kind']}/{body['metadata']['name']}"
        elif current == name:
            composed[body["metadata"]["annotations"].pop(KEY)] = body
            if not body["metadata"]["annotations"]:
                del body["metadata"]["annotations"]
    return composed
