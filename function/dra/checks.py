"""What the schema admits in a class's devices, and Kubernetes or the driver would not."""

from collections.abc import Iterator

from function.api import text
from function.api.devices import AttributeValue, DeviceSpec
from function.core import limits
from function.core.problems import At, Problem, Reason, errors, listed, nearest, quoted
from function.dra.dialects import INSTALLED_CLASSES
from function.dra.dialects.dialect import WHOLE, Entry, unsupported
from function.dra.expressions import model_selector
from function.dra.offers import devices_per_node, offer_name, offers_of
from function.dra.publication import gate_conflicts
from function.dra.sites import Site
from function.selectors.semver import Version

_TYPE_NAMES = {str: "string", int: "int", bool: "bool", Version: "version"}


def check_spelling(device: DeviceSpec, at: At) -> Iterator[Problem]:
    """Nothing else can be asked of a device until this passes."""
    for key, capacity in (device.capacity or {}).items():
        yield from text.check_device_key(key, at / "capacity" / key)
        yield from text.check_quantity(capacity.value, at / "capacity" / key / "value")
    for key, value in (device.attributes or {}).items():
        yield from text.check_device_key(key, at / "attributes" / key)
        yield from _check_value(value, device, at / "attributes" / key)
    if not device.claimed:
        return
    yield from text.check_name(device.driver, at / "driver", 63)
    yield from text.check_name(device.device_class_name or "", at / "deviceClassName")
    if not text.is_dns_label(device.name):
        message = f"{quoted(device.name)} cannot name a request in a claim"
        fix = "use lower-case letters, digits and inner hyphens"
        yield (at / "name").error(Reason.INVALID_FIELD, message, fix)


def _check_value(value: AttributeValue, device: DeviceSpec, at: At) -> Iterator[Problem]:
    if value.version is not None:
        try:
            Version.parse(value.version)
        except ValueError:
            message = f"{quoted(value.version)} is not a semantic version"
            fix = "use three numbers with no leading zeros, like 9.0.0"
            yield (at / "version").error(Reason.INVALID_FIELD, message, fix)
    if device.claimed and len((value.text or "").encode()) > limits.ATTRIBUTE_LENGTH:
        message = f"no driver can publish more than {limits.ATTRIBUTE_LENGTH} bytes"
        yield (at / "string").error(Reason.INVALID_FIELD, message, "declare what it does publish")
    if abs(value.number or 0) >= limits.EXACT_INTEGER:
        message = "a number this large is rounded on its way to the function"
        yield (at / "int").error(Reason.LIMIT_EXCEEDED, message, "test it in selectors instead")


def check_site(site: Site) -> Iterator[Problem]:
    refusals = [problem for entry in site.entries for problem in _check_asks(entry)]
    yield from refusals
    if errors(refusals):
        return
    for entry in site.claimed:
        yield from _check_keys(entry)
        yield from entry.dialect.check(entry)
        yield from _check_names(site, entry)
    if any(len(entry.variants) > 1 for entry in site.claimed):
        yield from (problem for _, problem in gate_conflicts(offers_of(site)))
    if (count := devices_per_node(site)) > limits.DEVICES_PER_CLAIM:
        message = (
            f"a node has {count} devices and a claim holds {limits.DEVICES_PER_CLAIM}, "
            f"so there is no template {site.class_name}-node"
        )
        at = At(site.entries[0].at.object, "spec.devices")
        yield at.warning(Reason.TOO_MANY_DEVICES, message, "give pods several claims")


def _check_asks(entry: Entry) -> Iterator[Problem]:
    """Whether the driver has the ways of asking that the entry lists."""
    spec, dialect, at = entry.spec, entry.dialect, entry.at
    if not spec.claimed:
        for name in ("partitions", "sharing", "passthrough", "selectors"):
            if getattr(spec, name):
                message = "a Synthetic device is never claimed"
                yield (at / name).warning(Reason.NO_EFFECT, message, "remove it, or claim: DRA")
        return
    for profile in spec.partitions or ():
        if not dialect.profile(profile):
            message = f"{quoted(profile)} is not a partition of {spec.driver}"
            example = dialect.profile_example
            fix = f"write it like {example}" if example else "remove partitions"
            yield unsupported(at / "partitions", message, fix)
    for strategy in sorted(set(spec.sharing or ()) - set(dialect.strategies)):
        fix = f"use {' or '.join(dialect.strategies) or 'a shared claim in spec.claims'}"
        yield unsupported(at / "sharing", f"{spec.driver} has no {strategy}", fix)
    if spec.passthrough and not dialect.has_passthrough:
        yield unsupported(at / "passthrough", f"we cannot offer it with {spec.driver}", "remove it")
    for name, given, needs in (
        ("sharePercents", spec.share_percents, "sharing"),
        ("partitioning", spec.partitioning, "partitions"),
    ):
        if given and not getattr(spec, needs):
            yield (at / name).warning(Reason.NO_EFFECT, f"there is no {needs}", f"add {needs}")


def _check_keys(entry: Entry) -> Iterator[Problem]:
    dialect = entry.dialect
    if (whole := dialect.published(WHOLE)) is None:
        return
    for section, declared in (("attributes", entry.attributes), ("capacity", entry.capacity)):
        for key in declared:
            if not any(dialect.publishes(key, variant) for variant in entry.variants):
                message = f"{dialect.driver} does not publish it, so our DeviceClasses ignore it"
                guess = nearest(key, [*whole.attributes, *whole.capacities], cutoff=0.8)
                at = entry.at / section / key
                yield (
                    at.warning(Reason.UNPUBLISHED_KEY, message, f"did you mean {guess}?")
                    if guess
                    else at.notice(Reason.UNPUBLISHED_KEY, message, "keep it out of selectors")
                )
    tests = dialect.tests(WHOLE)
    for key, value in entry.attributes.items():
        at = entry.at / "attributes" / key
        if (kind := whole.attributes.get(key, type(value))) is not type(value):
            message = f"{dialect.driver} publishes it as a {_TYPE_NAMES[kind]}"
            yield at.error(Reason.INVALID_FIELD, message, f"write {{{_TYPE_NAMES[kind]}: ...}}")
        elif tests.get(key, value) != value:
            message, fix = (
                "an entry describes whole devices",
                "remove it; use partitions or sharing",
            )
            yield at.error(Reason.INVALID_FIELD, message, fix)


def _check_names(site: Site, entry: Entry) -> Iterator[Problem]:
    base, through = offer_name(site.class_name, entry, WHOLE), entry.spec.device_class_name
    installed = entry.dialect.installed_classes
    if base in INSTALLED_CLASSES or base == entry.spec.driver:
        message = f"it would make the DeviceClass {base}, which a driver's install owns"
        yield entry.at.error(Reason.NAME_COLLISION, message, "rename the class")
    if installed is not None and through != base and through not in installed:
        message = f"neither {entry.spec.driver} nor this class makes the DeviceClass {through}"
        fix = f"create it, or use one of {listed([*installed, base])}"
        yield (entry.at / "deviceClassName").warning(Reason.DEVICE_CLASS_NOT_FOUND, message, fix)
    if max(len(model_selector(entry, v).encode()) for v in entry.variants) > limits.SELECTOR_BYTES:
        message = f"its selector would be longer than {limits.SELECTOR_BYTES} bytes"
        yield entry.at.error(Reason.LIMIT_EXCEEDED, message, "declare fewer attributes")
