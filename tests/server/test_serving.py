"""The server as a process."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, build_opener

import grpc
import pytest
from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from crossplane.function.proto.v1 import run_function_pb2_grpc as grpcv1
from crossplane.function.proto.v1beta1 import run_function_pb2 as fnv1beta1
from crossplane.function.proto.v1beta1 import run_function_pb2_grpc as grpcv1beta1
from prometheus_client.parser import text_string_to_metric_families

from tests.rig.cli import composed_by
from tests.rig.crossplane import certificates
from tests.rig.files import EXAMPLES, documents
from tests.rig.programs import GPUPOOLS, system_program
from tests.rig.server import serving
from tests.sim.build import fleet, xr
from tests.sim.clouds import PROVIDERS
from tests.sim.plane import Plane
from tests.sim.wire import Reply, converse, request_for


@pytest.fixture(scope="module")
def server():
    with serving(PYTHONHASHSEED="1") as server:
        yield server


def metrics(server):
    text = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{server.metrics_port}").read()
    families = text_string_to_metric_families(text.decode())
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_another_process_gives_the_same_answer(server, example):
    here, there = Plane(*documents(example)), Plane(*documents(example), call=server.call)
    assert there.settle().response == here.settle().response


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_a_1x_caller_gets_what_the_command_line_renders(server, example):
    stub = grpcv1beta1.FunctionRunnerServiceStub(server.channel)

    def call(request):
        response = stub.RunFunction(
            fnv1beta1.RunFunctionRequest.FromString(request.SerializeToString())
        )
        return fnv1.RunFunctionResponse.FromString(response.SerializeToString())

    objects = documents(example)
    for body in (body for body in objects if body["apiVersion"].startswith("modelplane.ai")):
        request = request_for(body)
        request.ClearField("meta")
        reply = Reply(converse(call, request, objects, legacy=True))
        assert reply.resources == composed_by(f"{body['kind']}/{body['metadata']['name']}", example)


def test_a_request_far_over_grpcs_default_size_is_answered(server):
    plane = Plane(*fleet(PROVIDERS[0]), call=server.call)
    plane.settle()
    plane.composed["pool/gpu/1"]["status"]["atProvider"]["noise"] = "x" * 11_000_000
    assert plane.reconcile().ready


def test_metrics_count_calls_latency_the_cache_and_problems(server):
    before = metrics(server)
    plane = Plane(fleet(PROVIDERS[0], name="counted")[0], call=server.call)
    for _ in range(2):
        plane.xr.pop("status", None)
        plane.composed.clear()
        plane.reconcile()
    gained = {key: value - before.get(key, 0) for key, value in metrics(server).items()}
    assert (
        gained["gpupools_calls_total", "composed"]
        == gained["gpupools_calls_total", "fetching"]
        == 2
    )
    assert gained["gpupools_call_seconds_count",] == 4
    assert gained["gpupools_cache_lookups_total", "hit"] == 2
    assert gained["gpupools_problems_total", "ClassNotFound", "Error"] == 2


def test_logs_are_json_that_names_the_xr_and_holds_no_credentials(server):
    cluster, *classes = fleet(PROVIDERS[0], name="logged")
    cluster["spec"]["nodePools"][0]["nodeCount"] = "hunter2"
    request = request_for(cluster)
    request.credentials["cloud"].credential_data.data["key"] = b"hunter2"
    converse(server.call, request, classes)
    text = server.log.read_text()
    (line,) = (json.loads(line) for line in text.splitlines() if "logged" in line)
    assert (line["xr"], line["reasons"]) == ("InferenceCluster/logged", ["InvalidField"])
    assert "hunter2" not in text


def test_a_second_server_cannot_share_the_port(server):
    command = [GPUPOOLS, "serve", "--insecure", "--address", server.address, "--metrics-port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "cannot listen" in done.stderr


def test_mtls_refuses_a_client_with_no_certificate(tmp_path):
    folder = certificates(tmp_path / "tls")
    certificate, key = ((folder / name).read_bytes() for name in ("tls.crt", "tls.key"))
    trusted = grpc.ssl_channel_credentials(certificate, key, certificate)
    with serving("--tls-server-certs-dir", folder, credentials=trusted) as server:
        assert Plane(*fleet(PROVIDERS[0]), call=server.call).settle().ready
        anonymous = grpc.secure_channel(server.address, grpc.ssl_channel_credentials(certificate))
        for channel in (anonymous, grpc.insecure_channel(server.address)):
            with channel, pytest.raises(grpc.RpcError) as refusal:
                grpcv1.FunctionRunnerServiceStub(channel).RunFunction(request_for({}), timeout=30)
            assert refusal.value.code() == grpc.StatusCode.UNAVAILABLE


def with_selectors(selectors):
    """A class is judged in one call."""
    device = {
        "name": "a",
        "driver": "a.io",
        "deviceClassName": "a",
        "selectors": [{"cel": s} for s in selectors],
    }
    return request_for(xr("InferenceClass", "judged", devices=[device]))


def start_a_slow_call(server, threads):
    """Returns once the server is working on it."""
    long = [" && ".join(f"{n} < {n + m + 1}" for m in range(700)) for n in range(3)]
    slow = threads.submit(server.call, with_selectors(long))
    while not metrics(server)["gpupools_cache_lookups_total", "miss"]:
        assert not slow.done() or slow.result()
    return slow


def test_sigterm_lets_a_call_in_flight_finish():
    with serving() as server, ThreadPoolExecutor() as threads:
        slow = start_a_slow_call(server, threads)
        server.process.send_signal(signal.SIGTERM)
        assert not slow.done()
        assert Reply(slow.result()).status["role"] == "GPU"
        assert server.process.wait(30) == 0


def test_a_slow_call_does_not_stall_the_others():
    with serving() as server, ThreadPoolExecutor() as threads:
        slow = start_a_slow_call(server, threads)
        assert Reply(server.call(request_for({}))).fatal.reason == "EmptyRequest"
        assert not slow.done()


def test_hostile_selectors_are_refused_under_a_cap_on_memory_and_time():
    ten = str(list(range(10)))
    hostile = [
        "(" * 5000 + "true" + ")" * 5000,
        "".join(f"{ten}.all(v{n}, " for n in range(8)) + "true" + ")" * 8,
        'cel.bind(s0, "aaaaaaaa", '
        + "".join(f"cel.bind(s{n + 1}, s{n} + s{n}, " for n in range(30))
        + 's30.contains("b")'
        + ")" * 31,
    ]
    capped = (system_program("prlimit"), f"--data={512 << 20}", "--cpu=20")
    with serving(launcher=capped) as server:
        for selector in hostile:
            assert Reply(server.call(with_selectors([selector]))).reasons == {"SelectorRejected"}
        assert Plane(*fleet(PROVIDERS[0]), call=server.call).settle().ready


def test_claims_that_take_too_much_proving_are_refused_and_the_pools_are_not():
    ten = str(list(range(10)))
    costly = "".join(f"{ten}.all(v{n}, " for n in range(3)) + "v0 + v1 + v2 >= 0" + ")" * 3
    claims = [
        {"name": f"c{n}", "devices": [{"name": "a", "selectors": [{"cel": costly}]}]}
        for n in range(200)
    ]
    reply = Plane(*fleet(PROVIDERS[0], claims=claims)).reconcile()
    assert reply.reasons == {"LimitExceeded"}
    assert {"pool/gpu/1", "resourceclaimtemplate/default/c0"} <= reply.resources.keys()
