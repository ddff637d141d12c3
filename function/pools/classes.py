"""Everything that can be said of an InferenceClass on its own."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from function.api import text
from function.api.base import CLOUDS
from function.api.inference_class import ClassSpec, Provisioning
from function.api.parse import parse_spec
from function.core import limits
from function.core.names import canonical_json
from function.core.problems import At, Problem, Reason, errors, quoted
from function.dra.checks import check_site, check_spelling
from function.dra.dialects.dialect import Entry
from function.dra.matching import Budget, OverBudgetError, over_budget, refusals, try_device
from function.dra.node import specimens_of
from function.dra.sites import Site, entries_of
from function.hardware.catalogue import MachineType
from function.hardware.checks import check_card, check_machine, machine_for, mismatch


@dataclass(frozen=True, slots=True)
class Reviewed:
    problems: list[Problem]
    spec: ClassSpec | None = None
    site: Site | None = None
    """Absent if a device is so misspelt that nothing more could be checked."""
    machine: MachineType | None = None
    steps: int = 0
    """What its selectors took, whether or not this was remembered."""


def review(name: str, raw: Any) -> Reviewed:
    spec_json = canonical_json(raw)
    # A fleet has many clusters and few classes. One too large to be valid is not worth keeping.
    return (_review if len(spec_json) > limits.CLASS_BYTES else _remembered)(name, spec_json)


def _review(name: str, spec_json: str) -> Reviewed:
    root, budget = At(f"InferenceClass/{name}"), Budget()
    spec, problems = parse_spec(ClassSpec, json.loads(spec_json), root, limits.CLASS_BYTES)
    if spec is None:
        return Reviewed(problems)
    at, machine, site = root / "spec", None, None
    if provisioning := spec.provisioning:
        block = provisioning.block
        machine = machine_for(provisioning.provider, block.catalogue_name, block.accelerator)
        problems += _check_provisioning(provisioning, at / "provisioning")
        problems += check_machine(provisioning, machine, at / "provisioning")
    problems += text.check_name(name, root / "metadata" / "name", 63)
    misspelt = [p for d in spec.devices for p in check_spelling(d, (at / "devices")[d.name])]
    problems += misspelt
    if not misspelt:
        site = Site(name, entries_of(name, spec.devices, machine))
        problems += check_site(site)
        problems += _check_cards(site, spec, machine, at)
    if site and not errors(p for p in problems if p.reason is not Reason.HARDWARE_MISMATCH):
        problems += [
            problem for entry in site.claimed for problem in _check_selectors(entry, budget)
        ]
    problems = forgiving(problems) if spec.hardware_check == "Warn" else problems
    return Reviewed(problems, spec, site, machine, limits.PROOF_STEPS - budget.left)


_remembered = lru_cache(limits.CACHED_CLASSES)(_review)


def forgiving(problems: list[Problem]) -> list[Problem]:
    """With contradictions of the catalogue as warnings."""
    return [p.as_warning() if p.reason is Reason.HARDWARE_MISMATCH else p for p in problems]


def _check_provisioning(provisioning: Provisioning, at: At) -> Iterator[Problem]:
    block, block_at = provisioning.block, at / provisioning.provider.lower()
    if block.accelerator:
        yield from text.check_label_value(block.accelerator.type, block_at / "accelerator" / "type")
    for field, value in block.as_json().items():
        if isinstance(value, str) and not text.is_word(value):
            message, fix = f"{quoted(value)} cannot name a machine", "use the cloud's own name"
            yield (block_at / field).error(Reason.INVALID_FIELD, message, fix)
    for cloud in CLOUDS:
        if cloud != provisioning.provider and getattr(provisioning, cloud.lower()):
            message = f"the provider is {provisioning.provider}, so this block is not used"
            yield (at / cloud.lower()).warning(Reason.NO_EFFECT, message, "remove it")


def _check_cards(
    site: Site, spec: ClassSpec, machine: MachineType | None, at: At
) -> Iterator[Problem]:
    cards = [entry for entry in site.claimed if entry.dialect.card_keys]
    for entry in cards:
        fields = {"vendor": entry.at / "driver"} | {
            fact: entry.at / ("capacity" if fact == "memory" else "attributes") / key.split("/")[-1]
            for fact, key in entry.dialect.card_keys.items()
        }
        yield from check_card(entry.card, entry.gpus, machine, fields)
    if not (cards and spec.provisioning and (accelerator := spec.provisioning.block.accelerator)):
        return
    declared, real = sum(entry.spec.count for entry in cards), accelerator.count
    if machine and machine.count and "*" not in machine.machine:
        real = machine.count
    if declared != real:
        message = f"a node has {real} GPU(s), and the class declares {declared}"
        problem = mismatch(cards[0].at / "count", message, f"declare {real}", confirmed=True)
        sure = declared > real and machine and machine.confirmed
        yield problem if sure else problem.as_warning()


def _check_selectors(entry: Entry, budget: Budget) -> list[Problem]:
    """They narrow every DeviceClass of the entry, so each of its variants must pass them."""
    at = entry.at / "selectors"
    selectors = [(own.cel, at[i] / "cel") for i, own in enumerate(entry.spec.selectors or ())]
    try:
        if (refused := refusals(selectors, budget)) or not selectors:
            return refused
        trials = [try_device(kind, selectors, {}, at, budget) for kind in specimens_of(entry)]
    except OverBudgetError:
        return [over_budget(at)]
    return [p for trial in trials for p in ([trial.miss] if trial.miss else trial.doubts)]
