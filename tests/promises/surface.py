"""The flags and the public Python of whichever release this imports."""

import inspect
from importlib import import_module

import typer.main

from wondersmith.editor.cli.commands import app

MODULES = (
    "wondersmith",
    "wondersmith.editor.playtest.balance",
    "wondersmith.editor.printing",
)


def flags():
    commands = typer.main.get_command(app).commands
    return {
        name: [flag for each in command.params for flag in each.opts if flag.startswith("-")]
        for name, command in commands.items()
    }


def python():
    """For each public name and each member of one, its parameters: see `_parameters`."""
    found = {"hire": _parameters(import_module("wondersmith.editor.playtest.workers").hire)}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = _parameters(value)
            if inspect.isclass(value):
                members = {*dir(value), *inspect.get_annotations(value)}
                for member in (each for each in members if not each.startswith("_")):
                    found[f"{path}.{member}"] = _parameters(getattr(value, member, None))
    return found


def _parameters(value):
    """Each one's name, whether it may be given by position, and whether it must be given."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    return [[p.name, p.kind < p.KEYWORD_ONLY, p.default is p.empty] for p in parameters]
