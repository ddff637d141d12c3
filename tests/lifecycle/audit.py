"""The promises, stated on the nodes that really exist and on what the user wrote.

1. No pool is deleted, shrunk or rebuilt unless the user asked for that.
2. Nothing is billed that status does not show.

It reads none of the function's records. A pool is known by the first letter of its name, which a
rename in the property test keeps.
"""

import json
from copy import deepcopy

from tests.sim.clouds import EXTERNAL_NAME, provider_of
from tests.sim.conditions import allowed, key_of
from tests.sim.paths import get

# The function cannot know of a node that is younger than the probe's last two polls.
GRACE_SECONDS = 90
COUNTS = ("nodeCount", "maxNodeCount")


def letter(key):
    return key.split("/")[1][0]


class Audit:
    def __init__(self, plane, provider):
        self.plane, self.provider = plane, provider
        self.machine_of = dict(zip(("small", "large"), provider.machines, strict=True))
        self.entries, self.last_entries, self.policies = {}, {}, {}
        self.smallest_asked = {}
        """By real pool's key: the least size that an edit has asked of it."""
        self.may_delete, self.left_running = set(), set()
        plane.on_drop, plane.machines.on_loss = self._judge_drop, self._judge_loss

    # What the user asked for.

    def note_the_spec(self):
        spec = self.plane.xr["spec"]
        entries = {entry["name"][0]: deepcopy(entry) for entry in spec.get("nodePools", [])}
        for name, entry in entries.items():
            if isinstance(entry.get("nodeCount", 1), int):
                self.policies[name] = spec.get("deletionPolicy")
                self._note_counts(name, entry)
        self.entries, self.last_entries = entries, self.last_entries | entries

    def _note_counts(self, name, entry):
        before, count = self.last_entries.get(name, entry), entry.get("nodeCount", 1)
        was_autoscaled = "maxNodeCount" in before
        if was_autoscaled and "maxNodeCount" not in entry and count in (1, before.get("nodeCount")):
            self.last_entries[name] = entry
            return  # Removing the maximum names no size.
        counts_alone = before["className"] == entry["className"]
        counts_alone &= any(before.get(field) != entry.get(field) for field in COUNTS)
        machine = self.machine_of.get(entry["className"])
        for key in [key for key in self.plane.pools if letter(key) == name]:
            if counts_alone or self._machine(self.plane.pools[key]) == machine:
                size = entry.get("maxNodeCount", count)
                self.smallest_asked[key] = min(self.smallest_asked.get(key, size), size)

    def last_name(self, name):
        return self.last_entries.get(name, {"name": name})["name"]

    # Promise 1.

    def _judge_loss(self, loss, real):
        assert loss.how != "rebuilt", loss
        if loss.how == "deleted":
            assert loss.key in self.may_delete, loss
        else:
            allowed_size = min(self.smallest_asked.get(loss.key, loss.before), self._settled(real))
            assert loss.after >= allowed_size, loss

    def _judge_drop(self, body):
        if not provider_of(body):
            return
        key = key_of(body)

        entry = self.entries.get(letter(key))
        if "Delete" not in allowed(body):
            assert not entry, f"{key} was replaced, and left running"
            self.left_running.add(key)
            return
        assert self._replaced(body, entry) if entry else self._removed(key), f"{key} was deleted"
        self.may_delete.add(key)

    def _removed(self, key):
        name, spec = letter(key), self.plane.xr["spec"]
        policies = {self.policies.get(name), spec.get("deletionPolicy")}
        if self.last_name(name) in spec.get("deletePools", ()):
            return self.policies.get(name) != "Orphan" or spec.get("deletionPolicy") == "Protect"
        if policies & {"Protect", "Orphan"}:
            return False
        return "Delete" in policies or not self._has_errors()

    def _has_errors(self):
        return any(
            f"InferenceClass/{entry['className']}" not in self.plane.given
            or not isinstance(entry.get("nodeCount", 1), int)
            for entry in self.entries.values()
        )

    def _replaced(self, body, entry):
        key, wanted = key_of(body), self.machine_of.get(entry["className"])
        replacement = entry.get("replacement", {})
        token, policy = replacement.get("approve", ""), replacement.get("policy", "Manual")
        if f"InferenceClass/{entry['className']}" not in self.plane.given:
            return False
        protected = self.policies[letter(key)] == "Protect"
        if token.startswith("delete-") or (policy == "DeleteFirst" and not protected):
            return True
        had = self._settled(self._real(key))
        most = entry.get("maxNodeCount") or entry.get("nodeCount", 1)
        others = {
            k: b for k, b in self.plane.pools.items() if letter(k) == letter(key) and k != key
        }
        for other, sibling in others.items():
            real, older = self._real(other), int(other.split("/")[2]) < int(key.split("/")[2])
            if (
                older
                and self._machine(body) != wanted
                and real
                and self._peak(real) >= min(had, most)
            ):
                return True  # An abandoned successor.
            needed = min(had, most) if "maxNodeCount" in entry else most
            approved = policy != "Manual" or token
            if (
                self._machine(sibling) == wanted
                and approved
                and real
                and self._peak(real) >= needed
            ):
                return True
        return not had and self._machine(body) != wanted

    def _settled(self, real):
        return real.fewest_since(self.plane.machines.now - GRACE_SECONDS) if real else 0

    def _peak(self, real):
        recent = self.plane.machines.now - GRACE_SECONDS
        return max([real.nodes, *(nodes for until, nodes in real.history if until >= recent)])

    def _machine(self, body):
        return self.provider.machine(body["spec"]["forProvider"])

    def _real(self, key):
        return next((real for real in self.plane.machines.pools if real.key == key), None)

    # Promise 2.

    def check_that_status_shows_what_is_billed(self):
        status = json.dumps(self.plane.xr["status"] | {"problems": []})
        pools = self.plane.machines.pools
        assert [real.name for real in pools if f'"{real.name}"' not in status] == []
        assert len({real.key for real in pools}) == len(pools), "one resource made two pools"

    # For the property test's rules.

    def is_autoscaled(self, real):
        body = self.plane.pools.get(real.key)
        if not body or real.state != "running":
            return False
        return bool(real.bounds) if self.provider.bounds else "initProvider" in body["spec"]

    def has_orphans(self):
        return bool(self.left_running)

    def has_an_unsaved_id(self):
        bodies = [body for body in self.plane.objects if provider_of(body)]
        unsaved = (self._real(key_of(body)) and not get(body, EXTERNAL_NAME) for body in bodies)
        return self.provider.chooses_id and any(unsaved)
