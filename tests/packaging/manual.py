"""docs/install.md, which the tests follow as a reader would."""

import os
import re
import subprocess

from tests.rig.programs import ROOT, program

PAGE = ROOT / "docs/install.md"


def section(heading):
    return PAGE.read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def run(*argv, **options):
    """A command that must succeed. Returns what it printed."""
    done = subprocess.run([*map(str, argv)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def follow(heading, folder, kube=None, **settings):
    """Run the commands under a heading."""
    (commands,) = blocks("sh", section(heading))
    tools = [program("crossplane").parent, program("kubectl").parent, os.environ["PATH"]]
    settings["PATH"] = os.pathsep.join(map(str, tools))
    if kube:
        settings |= {"KUBECONFIG": kube.kubeconfig, "KUBECACHEDIR": kube.folder / "kubectl"}
    env = os.environ | {name: str(value) for name, value in settings.items()}
    return run("bash", "-euo", "pipefail", "-c", commands, cwd=folder, env=env)
