"""Files that no other test applies are valid all the same."""

from tests.packaging.manual import PAGE, blocks, run
from tests.rig.files import documents, parsed
from tests.rig.kube import cluster
from tests.rig.programs import GO_TOOLS, ROOT, program


def test_the_api_server_accepts_the_providers_and_the_manuals_yaml():
    runtime, _ = documents(ROOT / "package/install/runtime.yaml")
    (container,) = runtime["spec"]["deploymentTemplate"]["spec"]["template"]["spec"]["containers"]
    (snippet,) = blocks("yaml", PAGE.read_text())
    container |= parsed(snippet)[0]
    with cluster() as kube:
        kube.define(*documents(GO_TOOLS / "crds/crossplane"))
        for manifest in (runtime, *documents(ROOT / "package/providers")):
            kube.dry_run(manifest)


def test_actionlint_accepts_the_workflows():
    run(program("actionlint"), *(ROOT / ".github/workflows").iterdir(), cwd=ROOT)
