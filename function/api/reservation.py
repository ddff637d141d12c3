"""CapacityReservation: capacity that was bought ahead, as data for pools to refer to."""

from typing import Annotated, Literal

from pydantic import Field

from function.api.base import AsSet, CloudId, Model, Name, about, needs_block
from function.api.cluster_source import Region
from function.core.objects import Json

EksReservationId = Annotated[str, Field(min_length=4, max_length=64, pattern=r"^cr-[0-9a-f]+$")]


class GkeReservation(Model):
    zone: Region = about("Its zone. A pool must have exactly this one.")
    name: Name = about("Its name.")
    project: Name | None = about("The project that shares it, if not the cluster's.", None)


class EksReservation(Model):
    region: Region = about("Its region.")
    type: Literal["CapacityBlock", "OnDemand"] = about("What kind of reservation it is.")
    id: EksReservationId = about("Such as cr-0123456789abcdef0.")
    zone: Region | None = about("Its availability zone, to check pools against.", None)


class AksReservation(Model):
    id: CloudId = about("The resource id of the capacity reservation group.")
    zones: Annotated[list[Region], AsSet] | None = about(
        "Its zones, to check pools against.", None, max_length=8
    )


class NebiusReservation(Model):
    id: CloudId = about("The reservation's id.")


class ReservationSpec(Model):
    provider: Literal["GKE", "EKS", "AKS", "Nebius"] = about("The cloud, which names the block.")
    gke: GkeReservation | None = about("A Compute Engine reservation.", None)
    eks: EksReservation | None = about("An EC2 reservation or Capacity Block.", None)
    aks: AksReservation | None = about("An Azure capacity reservation group.", None)
    nebius: NebiusReservation | None = about("A Nebius reservation.", None)

    rules = tuple(needs_block("provider", cloud) for cloud in ("GKE", "EKS", "AKS", "Nebius"))

    @property
    def identity(self) -> Json:
        """What tells the cloud which reservation this is."""
        return {name: value for name, value in self._block.items() if "zone" not in name}

    @property
    def zones(self) -> list[str]:
        block = self._block
        return [block["zone"]] if "zone" in block else block.get("zones", [])

    @property
    def _block(self) -> Json:
        block: Model = getattr(self, self.provider.lower())
        return block.as_json()
