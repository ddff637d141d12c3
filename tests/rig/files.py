"""YAML on disk."""

import yaml

from tests.rig.programs import ROOT


def documents(path):
    """Every document of a file, or of a folder's files."""
    files = sorted(path.glob("*.yaml")) if path.is_dir() else [path]
    return [doc for file in files for doc in parsed(file.read_bytes())]


def parsed(text):
    return [doc for doc in yaml.load_all(text, yaml.CSafeLoader) if doc]


def save(path, *objects):
    path.write_text(yaml.safe_dump_all(objects))
    return path


EXAMPLES = sorted(path for path in (ROOT / "examples").iterdir() if path.is_dir())
