"""Ask Kubernetes' own compiler and evaluator, through scripts/dra-cel."""

import json
import subprocess

from function.selectors.device import Device
from function.selectors.verdict import Verdict
from tests.rig.programs import program

VERDICTS = {
    "match": Verdict.MATCH,
    "no-match": Verdict.NO_MATCH,
    "error": Verdict.ERROR,
    "rejected": Verdict.REJECTED,
    "crashed": Verdict.REJECTED,  # Either way, the object is not stored.
}


def ask(pairs):
    """Kubernetes' answer for each (selector, slice entry with its driver)."""
    questions = [json.dumps({"cel": cel, "device": entry}).encode() for cel, entry in pairs]
    answers = []
    while len(answers) < len(questions):
        remaining = b"\n".join(questions[len(answers) :])
        run = subprocess.run([program("dra-cel")], input=remaining, capture_output=True)
        answers += map(json.loads, run.stdout.splitlines())
        if run.returncode:
            # Kubernetes' compiler panics on some selectors, such as `[?dyn(1)]`.
            assert run.stderr.startswith(b"panic: runtime error"), run.stderr
            answers.append({"verdict": "crashed"})
    return answers


def device_of(entry):
    return Device.from_slice(entry["driver"], entry)
