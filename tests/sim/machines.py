"""What really exists at a cloud, whatever its provider reports: pools, nodes and stock."""

from dataclasses import dataclass, field

BOOT_SECONDS = 60


@dataclass
class RealPool:
    id: str
    name: str
    key: str
    """The key of the resource that made it."""
    cluster: str
    machine: str
    settings: dict
    """The provider fields that it was last given, apart from its size and bounds."""
    zones: int = 1
    target: int = 0
    bounds: tuple[int, int] | None = None
    nodes: int = 0
    """Ready nodes. This is the count that the invariants are about."""
    booting: list[int] = field(default_factory=list)
    """When each further node will be Ready."""
    seeking: bool = True
    """Whether the cloud is trying to reach the target."""
    state: str = "creating"
    """Or "running", "failed" or "deleting"."""
    history: list[tuple[int, int]] = field(default_factory=list)
    """Each time that `nodes` changed, with its value until then."""

    @property
    def billed(self):
        return self.nodes + len(self.booting)

    def fewest_since(self, time):
        return min([self.nodes, *(nodes for until, nodes in self.history if until >= time)])


@dataclass(frozen=True)
class Loss:
    """Nodes that went because of a managed resource, and not because of an autoscaler."""

    how: str
    """One of "deleted", "shrunk" and "rebuilt"."""
    key: str
    before: int
    after: int


class Machines:
    def __init__(self):
        self.now = 0
        self.pools = []
        self.stock = {}
        """How many nodes of each machine can exist at once. The default is any number."""
        self.losses = []
        self.on_loss = lambda loss, pool: None
        self._made = 0

    def create(self, **fields):
        self._made += 1
        self.pools.append(pool := RealPool(f"id-{self.now}-{self._made}", **fields))
        return pool

    def resize(self, pool, target, *, by_provider):
        if by_provider and target < pool.nodes:
            self.lose("shrunk", pool, target)
        pool.target, pool.seeking = target, True
        del pool.booting[max(target - pool.nodes, 0) :]
        self.set_nodes(pool, min(pool.nodes, target))

    def lose(self, how, pool, after):
        if pool.nodes:
            self.losses.append(loss := Loss(how, pool.key, pool.nodes, after))
            self.on_loss(loss, pool)

    def set_nodes(self, pool, nodes):
        if nodes != pool.nodes:
            pool.history.append((self.now, pool.nodes))
            pool.nodes = nodes

    def run(self):
        """Start the nodes that are wanted and in stock, and finish those that have booted."""
        for pool in self.pools:
            ready = sum(time <= self.now for time in pool.booting)
            del pool.booting[:ready]
            self.set_nodes(pool, pool.nodes + ready)
            if pool.seeking and pool.state != "deleting":
                starting = min(pool.target - pool.billed, self._available(pool.machine))
                pool.booting += [self.now + BOOT_SECONDS] * starting

    def _available(self, machine):
        used = sum(pool.billed for pool in self.pools if pool.machine == machine)
        return self.stock.get(machine, 10_000) - used
