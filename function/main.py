"""The `gpupools` command. Each subcommand is imported only when it runs, so serving starts fast."""

import gc
from importlib import import_module
from typing import Any

import click

_COMMANDS = {
    "render": "render",
    "check": "check",
    "plan": "plan",
    "offers": "offers",
    "explain": "explain",
    "class": "classes",
    "serve": "serve",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        module = _COMMANDS.get(cmd_name)
        gc.disable()  # Importing makes a great many objects, and no garbage.
        try:
            return module and import_module(f"function.cli.{module}").command
        finally:
            gc.enable()


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="function-gpupools")
def gpupools() -> None:
    """GPU node pools on six clouds, and the DRA objects that reach their devices.

    A PATH is a YAML or JSON file, a folder of them, or - for standard input. No command but serve
    uses the network. The exit status is 0 with no errors, 1 with errors in the input, and 2 for
    wrong usage.
    """
    from function.hardware.catalogue import CatalogueError, catalogue

    try:
        catalogue()
    except CatalogueError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    gpupools()
