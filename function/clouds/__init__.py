"""One module for each cloud: a neutral Pool in, managed resources out."""

from function.clouds.aks import Aks
from function.clouds.civo import Civo
from function.clouds.cloud import Cloud
from function.clouds.eks import Eks
from function.clouds.gke import Gke
from function.clouds.nebius import Nebius
from function.clouds.vultr import Vultr

CLOUDS: dict[str, Cloud] = {
    cloud.source: cloud for cloud in (Gke(), Eks(), Aks(), Nebius(), Vultr(), Civo())
}
POOL_KINDS = frozenset(cloud.pool_kind for cloud in CLOUDS.values())
WATCHED = {kind: paths for cloud in CLOUDS.values() for kind, paths in cloud.watched.items()}
