"""The manual's commands run, its YAML is valid, and what is generated is current."""

import re
import shlex
import textwrap

import pytest

from function.clouds import CLOUDS
from function.core import limits
from function.core.problems import Reason
from function.dra.dialects import DIALECTS
from scripts.generate import generated
from tests.rig.cli import errors_in, run
from tests.rig.files import documents, parsed, save
from tests.rig.programs import ROOT

# tests/packaging follows docs/install.md against a real control plane.
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(language):
    fence = re.compile(rf"^( *)```{language}\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(textwrap.dedent(text), id=f"{page.name}-{number}")
        for page in PAGES
        if page.name != "install.md"
        for number, (_, text) in enumerate(fence.findall(page.read_text()))
    ]


@pytest.fixture(autouse=True)
def _in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_prints_what_is_shown(block):
    command, *shown = block.splitlines()
    arguments = shlex.split(command.removeprefix("$ ").removeprefix("uv run "))[1:]
    pattern = "".join(
        "(.*\n)*" if line.strip() == "..." else f"{re.escape(line)}\n" for line in shown
    )
    assert re.fullmatch(pattern, run(*arguments).output.rstrip() + "\n")


def merged(base, edit):
    if isinstance(base, dict):
        return base | {key: merged(base.get(key), value) for key, value in edit.items()}
    if isinstance(base, list) and isinstance(edit[0], dict) and "name" in edit[0]:
        by_name = merged(*({entry["name"]: entry for entry in each} for each in (base, edit)))
        return list(by_name.values())
    return edit


@pytest.mark.parametrize("block", blocks("yaml"))
def test_yaml_is_valid(block, tmp_path):
    """A first line says which example a fragment is part of, or a pod runs on."""
    objects, file = parsed(block), tmp_path / "block.yaml"
    if block.startswith("# Runs on "):
        assert run("explain", save(file, *objects), block.split()[3]).exit_code == 0
        return
    if block.startswith("# In "):
        edited = ROOT / block.split()[2]
        (first, *_), whole = documents(edited), documents(edited.parent)
        objects = [merged(body, *objects) if body == first else body for body in whole]
    assert errors_in(save(file, *objects)) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_reason_is_explained():
    rows = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/problems.md").read_text(), re.MULTILINE)
    assert sorted(re.findall(r"\w+", " ".join(rows))) == sorted(Reason)


def test_the_limits_are_as_stated():
    text = (ROOT / "docs/limits.md").read_text()
    counts = (
        limits.POOLS,
        limits.NAMESPACES,
        limits.CLAIMS,
        limits.DRA_OBJECTS,
        limits.PROOF_STEPS,
    )
    sizes = (f"{size // limits.KIB} KiB" for size in (limits.CLASS_BYTES, limits.SPEC_BYTES))
    assert [
        stated for stated in (*map("{:,}".format, counts), *sizes) if f"| {stated} " not in text
    ] == []


@pytest.mark.parametrize("path", generated())
def test_generated_files_are_current(path):
    assert (ROOT / path).read_text() == generated()[path], "run python -m scripts.generate"


@pytest.mark.parametrize(
    ("names", "homes"), [(CLOUDS, ("clouds", "api")), (DIALECTS, ("dialects", "api"))]
)
def test_no_cloud_or_driver_is_named_outside_its_module(names, homes):
    quoted = re.compile("|".join(f'"{re.escape(name)}"' for name in names), re.IGNORECASE)
    strays = [
        file.name
        for file in (ROOT / "function").rglob("*.py")
        if file.parent.name not in homes and quoted.search(file.read_text())
    ]
    assert strays == []
