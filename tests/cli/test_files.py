"""Files as people really save them give the same result, or a message that names the cause."""

import json

import pytest

from function.core import limits
from tests.rig.cli import errors_in, run
from tests.rig.files import parsed
from tests.rig.programs import ROOT

EXAMPLE = ROOT / "examples/gke"
CLEAN = "---\n".join(file.read_text() for file in sorted(EXAMPLE.iterdir()))
OBJECTS = parsed(CLEAN)
ANCHORED = CLEAN.replace(
    "    zones: [us-central1-a]\n", "    <<: &zones {zones: [us-central1-a], nodeCount: 9}\n"
)

SAME = {
    "a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "empty documents": f"---\n# nothing\n---\n{CLEAN}---\n...\n".encode(),
    "anchors and merges": ANCHORED.encode(),
    "a field with no value": CLEAN.replace(
        "    nodeCount: 1\n", "    nodeCount: 1\n    labels:\n"
    ).encode(),
    "a count written 4.0": CLEAN.replace("maxNodeCount: 4", "maxNodeCount: 4.0").encode(),
    "a List in JSON": json.dumps({"kind": "List", "items": OBJECTS}, indent="\t").encode(),
    "a JSON array": json.dumps(OBJECTS).encode(),
    "the same objects twice": f"{CLEAN}---\n{CLEAN}".encode(),
    "other kinds": f"{CLEAN}---\n{{apiVersion: modelplane.ai/v1alpha1, kind: ModelCache}}".encode(),
}
BOMB = "a: &a [1, 1, 1, 1, 1, 1, 1, 1, 1]\n" + "".join(
    f"{b}: &{b} [{', '.join([f'*{a}'] * 9)}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)
# The text, the text of the line at fault, and what the message must say.
REFUSED = {
    "an unquoted version": (CLEAN.replace('"1.36"', "1.30"), "1.30", "put it in quotes"),
    "an unquoted no": (CLEAN + "    labels: {ssd: no}\n", "ssd: no", "put it in quotes"),
    "a duplicate key": (CLEAN + "    nodeCount: 2\n", "nodeCount: 2", "given twice"),
    "a missing separator": (
        CLEAN.replace("---\n", "").replace("\napiVersion", "\napiVersion: x #"),
        ": x #",
        "---",
    ),
    "a tab": (CLEAN.replace("    nodeCount", "\tnodeCount"), "\tnodeCount", "indent with spaces"),
    "an unrendered template": (
        CLEAN.replace("nodeCount: 1", "nodeCount: {{ n }}"),
        "{{ n }}",
        "render it",
    ),
    "a misspelt kind": (
        CLEAN.replace("InferenceCluster", "InferenceCluser"),
        "Cluser",
        "kind: InferenceCluster",
    ),
    "another version": (CLEAN.replace("v1alpha1", "v1", 1), "kind: InferenceClass", "v1alpha1"),
    "pools outside spec": (CLEAN.replace("  nodePools:", "nodePools:"), "nodePools:", "under spec"),
    "a misspelt field": (CLEAN.replace("zones:", "zone:"), "zone:", "did you mean zones?"),
    "a bad quantity": (CLEAN.replace("23034Mi", "24 GB"), "24 GB", "24Gi"),
    "an alias bomb": (BOMB, "f: &f", "aliases stand for more than"),
    "an alias of itself": ("a: &a [*a]\n", "&a", "no finished anchor"),
    "deep nesting": ("[" * 100_000, "[", "nest"),
    "a tag for code": ("a: !!python/object:os.getcwd {}\n", "a:", "constructor"),
    "a Markdown fence": (f"```yaml\n{CLEAN}```\n", "```", "'```yaml'"),
    "a no-break space": ("a:\u00a0b\nc: d\n", "c: d", "\\xa0"),
    "prose": ("Hello\n", "Hello", "not an object"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_result(form):
    assert run("render", "-", stdin=SAME[form]).stdout == run("render", EXAMPLE).stdout


@pytest.mark.parametrize("form", REFUSED)
def test_a_message_with_the_line(form, tmp_path):
    text, culprit, words = REFUSED[form]
    (file := tmp_path / "input.yaml").write_text(text)
    (problem,) = (p for p in errors_in(file) if words in f"{p['message']} {p['fix']}")
    assert problem["file"] == str(file)
    assert culprit in text.splitlines()[problem["line"] - 1]


def test_text_that_is_not_utf_8():
    result = run("check", "-", stdin=f"# café\n{CLEAN}".encode("latin-1"))
    assert (result.exit_code, "save it as UTF-8" in result.stderr) == (1, True)


def test_a_file_past_the_limit():
    assert "larger than" in run("check", "-", stdin=b"#" * (limits.FILE_BYTES + 1)).stderr


def test_one_name_for_two_different_objects():
    other = CLEAN.replace("maxNodeCount: 4", "maxNodeCount: 5")
    assert "DuplicateObject" in run("check", "-", stdin=f"{CLEAN}---\n{other}").stderr


def test_text_that_looks_like_something_else_is_printed_as_text():
    labels = {"a": "y", "b": "1e3", "c": "0x1F", "d": "2026-01-01", "on": "null"}
    result = run("render", "-", stdin=f"{CLEAN}    labels: {json.dumps(labels)}\n")
    for key, value in labels.items():
        assert f"{key}: '{value}'" in result.stdout.replace("'on'", "on")
