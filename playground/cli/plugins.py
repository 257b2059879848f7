"""Loads the plug-ins that a command is given, and the installed ones."""

import sys
from argparse import Namespace
from pathlib import Path

from playground import plugins
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.files.experiments.saving import is_experiment
from playground.models import estimators


def load_plugins(options: Namespace) -> None:
    files, names = [], []
    for given in options.plugin:
        if given.startswith(estimators.PREFIX) and not given.endswith(".py"):
            names.append(plugins.requested_model(given).name)
        elif (path := Path(given).expanduser()).exists():
            files.append(path)
        else:
            raise PlaygroundError(tr("There is no plug-in file {name}.", name=given))
    options.plugin_files = files
    if options.command == "window":  # it loads them itself, and outlives their failures
        return
    names += [name for path in files for name in plugins.load_plugin(path)]
    if getattr(options, "model", None):
        plugins.requested_model(options.model)
        return
    for plugin in plugins.installed_plugins():
        if failure := plugins.install(plugin).failure:
            print(f"playground: {failure}", file=sys.stderr)
    fits = options.command in ("fit", "sweep")
    if fits and len(names) == 1 and not is_experiment(options.file):
        options.model = names[0]
