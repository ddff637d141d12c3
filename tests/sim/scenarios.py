"""The cases in tests/scenarios. Its README gives their format."""

from dataclasses import dataclass

from tests.rig.files import documents
from tests.rig.programs import ROOT
from tests.sim.plane import Plane


@dataclass(frozen=True)
class Scenario:
    folder: str
    case: dict

    def __str__(self):
        return f"{self.folder}: {self.case['name']}"

    def play(self):
        """The plane before the edit's first reconcile, with what it composed until then."""
        given = ROOT / "tests/scenarios" / self.folder / "given.yaml"
        objects = documents(given if given.exists() else ROOT / "examples" / self.folder)
        plane = Plane(*objects, *self.case.get("add", ()), xr=self.case.get("xr"))
        self._edit(plane, self.case.get("first", {}))
        before = plane.settle().resources if self.case.get("running") else {}
        self._edit(plane, self.case.get("set", {}))
        for name in self.case.get("delete", ()):
            del plane.given[name]
        return plane, before

    @staticmethod
    def _edit(plane, edits):
        for target, value in edits.items():
            name, _, path = target.rpartition(" ")
            plane.set(path, value, name and (name if "/" in name else f"InferenceClass/{name}"))


SCENARIOS = [
    Scenario(file.parent.name, case)
    for file in sorted((ROOT / "tests/scenarios").glob("*/cases.yaml"))
    for case in documents(file)
]
