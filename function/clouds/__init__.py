"""One module for each cloud: a neutral Pool in, the fields of its managed resource out."""

from function.clouds.aks import Aks
from function.clouds.civo import Civo
from function.clouds.cloud import AnyCloud
from function.clouds.eks import Eks
from function.clouds.gke import Gke
from function.clouds.nebius import Nebius
from function.clouds.vultr import Vultr

_ALL: tuple[AnyCloud, ...] = (Gke(), Eks(), Aks(), Nebius(), Vultr(), Civo())
CLOUDS = {cloud.facts.source: cloud for cloud in _ALL}
POOL_KINDS = frozenset(cloud.facts.pool_kind for cloud in _ALL)
WATCHED = {kind: paths for cloud in _ALL for kind, paths in cloud.facts.all_watched().items()}
