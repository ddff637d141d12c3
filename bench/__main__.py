"""Print each measurement as a row of a Markdown table."""

import time
from statistics import median

import click

from bench import servers, work
from bench.stages import stages

BATCHES = 7


def row(what, ours, floor, unit, target):
    ratio = f"{ours / floor:.2f}" if floor else ""
    floor = f"{floor:.1f}" if floor else ""
    click.echo(f"| {what} | {ours:.1f} {unit} | {floor} | {ratio} | {target} |")


def cpu(job, vary, calls):
    """Medians of batches that alternate, so that both see the same noise."""
    with servers.ours() as ours, servers.floor(job) as floor:
        batches = []
        for _ in range(BATCHES + 1):
            requests = [vary(job) for _ in range(calls)]
            batches.append([server.cpu_ms_per_call(requests) for server in (ours, floor)])
        peak = ours.resident_mib("VmHWM")
    return *(median(column) for column in zip(*batches[1:], strict=True)), peak


def described(job):
    sizes = f"{len(job.request) >> 10} KiB in, {len(job.response) >> 10} KiB out"
    return f"{job.resources} resources, {sizes}"


def latency(source):
    first, second = work.steady(work.plane_of(source))
    fresh = work.new(work.plane_of(source))
    for what, job, vary, target in (
        ("steady state", second, work.Work.again, "1.5 or less"),
        ("steady state, the call that asks for lookups", first, work.Work.again, "1.5 or less"),
        ("never seen", second, work.Work.unseen, "6 or less"),
        ("never seen, nor its classes", second, work.Work.unseen_classes, "6 or less"),
        ("never seen, nothing composed yet", fresh, work.Work.unseen, "6 or less"),
    ):
        row(f"{source}, {what} ({described(job)})", *cpu(job, vary, 60)[:2], "ms CPU", target)


def throughput(source):
    _, job = work.steady(work.plane_of(source))
    requests = [job.again(cluster) for cluster in range(1000)]
    with servers.ours() as ours, servers.floor(job) as floor:
        rounds = [
            [server.calls_per_second(requests.__getitem__, 1000, 100) for server in (ours, floor)]
            for _ in range(4)
        ]
        peak = ours.resident_mib("VmHWM")
    rates = (median(column) for column in zip(*rounds[1:], strict=True))
    what = f"{source}, 1,000 clusters in rotation, 100 in flight (peak {peak:.0f} MiB)"
    row(what, *rates, "calls/s", "0.5 or more")


def scale(source):
    for pools, namespaces, claims in ((8, 1, 4), (16, 5, 20), (32, 10, 40)):
        job = work.new(work.plane_of(source, pools, namespaces, claims))
        ours, _, peak = cpu(job, work.Work.unseen_classes, 3)
        what = f"{source}, {pools} pools, {namespaces} namespaces, {claims} claims"
        detail = f"{job.resources} resources, {ours:.0f} ms, peak {peak:.0f} MiB"
        row(f"{what} ({detail})", ours * 1000 / job.resources, None, "µs a resource", "linear")


def start(source):
    job = work.new(work.plane_of(source))

    def measure(starting):
        with starting as server:
            server.call(job.again())
            return (time.perf_counter() - server.started) * 1000, server.resident_mib()

    runs = [(*measure(servers.ours()), *measure(servers.floor(job))) for _ in range(BATCHES)]
    our_time, our_memory, floor_time, floor_memory = map(median, zip(*runs, strict=True))
    row(f"{source}, start to first answer", our_time, floor_time, "ms", "3 or less")
    row(f"{source}, resident after it", our_memory, floor_memory, "MiB", "2 or less")


def soak(*sources):
    """100,000 calls over 1,000 clusters. Every fifth has a cluster and classes never seen."""
    jobs = []
    for source in sources:
        jobs += work.steady(work.plane_of(source, pools=1, claims=1))
        jobs.append(work.new(work.plane_of(source, pools=2, namespaces=2, claims=2)))

    def request(number):
        job = jobs[number % len(jobs)]
        return job.again(number % 1000) if number % 5 else job.unseen_classes()

    with servers.ours() as ours:
        for quarter in range(1, 5):
            ours.calls_per_second(request, 25_000, 20)
            what = f"Resident after {quarter * 25_000:,} varied calls"
            row(what, ours.resident_mib(), None, "MiB", "200 MiB or less, and flat")


def profile(source):
    for name, ms in stages(work.steady(work.plane_of(source))[1].again()).items():
        row(f"{source}, {name}", ms, None, "ms", "")


PARTS = {part.__name__: part for part in (latency, throughput, scale, start, soak, profile)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--cloud", "clouds", multiple=True, default=["GKE", "EKS"], show_default=True)
def main(parts, clouds):
    """Measure our server against the floor. With no PARTS, all of them."""
    click.echo("| Work | Ours | Floor | Ratio | Target |\n|---|---|---|---|---|")
    for name in parts or PARTS:
        for sources in [clouds] if name == "soak" else zip(clouds):
            PARTS[name](*sources)


main()
