"""The command line."""

import errno
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pkgutil import resolve_name

from playground.cli.arguments import parse
from playground.cli.language import follow_system
from playground.cli.streams import prepare_streams
from playground.core.errors import NeverReturned, PlaygroundError
from playground.core.messages import tr, use_language

# Only the command that is given is imported.
_COMMANDS = {
    "window": "window:window",
    "fit": "commands:fit",
    "sweep": "commands:sweep",
    "gram": "commands:gram",
    "list": "commands:list_",
    "export": "documents:export",
    "mark": "documents:mark",
}


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    follow_system()
    try:
        status = _run(parse(sys.argv[1:] if argv is None else list(argv)))
        sys.stdout.flush()
    except (PlaygroundError, NeverReturned) as mistake:
        return _fail(str(mistake))
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # the commands turn those of their own files into mistakes
        # Python would flush, and fail again, at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # The reader, such as `head`, has all it wants. Windows calls that an invalid argument.
        if error.errno == errno.EPIPE or (error.errno, sys.platform) == (errno.EINVAL, "win32"):
            return 0
        return _fail(tr("Cannot write the output: {cause}.", cause=error.strerror))
    return status or 0


def _run(options: Namespace) -> int | None:
    if getattr(options, "json", False):
        use_language("en")  # programs read it, and its warnings too
    options.plugin_files = []
    if options.plugin or options.command != "window":  # it loads the installed ones itself
        from playground.cli.plugins import load_plugins

        load_plugins(options)
    return resolve_name(f"playground.cli.{_COMMANDS[options.command]}")(options)


def _fail(message: str) -> int:
    print(f"playground: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2
