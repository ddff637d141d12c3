"""What docs/install.md says, where following its commands would not show a mistake."""

import re

from function.cli.serve import command
from tests.packaging.manual import PAGE, blocks, run, section
from tests.rig.programs import ROOT


def test_the_flags_are_the_servers():
    rows = re.findall(
        r"^\| `(--\S+)` \| `(\w+)` \| (?:`(\S+)` )?\|", section("Flags and environment"), re.M
    )
    defaults = command.make_context("serve", []).params
    actual = []
    for option in command.params:
        variable = option.envvar if isinstance(option.envvar, str) else option.envvar[0]
        actual.append((option.opts[0], variable, str(defaults[option.name] or "")))
    assert sorted(rows) == sorted(actual)


def test_the_base_is_the_dockerfiles():
    (base,) = re.findall(r"^export (BASE=\S+)$", PAGE.read_text(), re.M)
    assert f"ARG {base}\n" in (ROOT / "Dockerfile").read_text()


def test_every_command_parses():
    run("bash", "-n", "-c", "".join(blocks("sh", PAGE.read_text())))
