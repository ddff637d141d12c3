"""One module for each DRA driver."""

from function.dra.dialects.amd import Amd
from function.dra.dialects.cpu import Cpu
from function.dra.dialects.deckhouse import Deckhouse
from function.dra.dialects.dialect import Dialect
from function.dra.dialects.dranet import Dranet
from function.dra.dialects.intel import Intel
from function.dra.dialects.nvidia import Nvidia

DIALECTS: dict[str, Dialect] = {
    dialect.driver: dialect
    for dialect in (
        Nvidia("gpu.nvidia.com"),
        Amd("gpu.amd.com"),
        Intel("gpu.intel.com"),
        Deckhouse("gpu.deckhouse.io"),
        Cpu("dra.cpu"),
        Dranet("dra.net"),
    )
}
INSTALLED_CLASSES = {
    name: dialect for dialect in DIALECTS.values() for name in dialect.installed_classes or ()
}


def dialect_of(driver: str) -> Dialect:
    return DIALECTS.get(driver) or Dialect(driver)
