"""The command line."""

import os
import sys
from collections.abc import Sequence

from playground.cli.arguments import parse
from playground.cli.plugins import load_plugins
from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.plugins import NeverReturned


def main(argv: Sequence[str] | None = None) -> int:
    try:
        options = parse(sys.argv[1:] if argv is None else list(argv))
        load_plugins(options)
        status = options.run(options)
        sys.stdout.flush()
    except (PlaygroundError, NeverReturned) as mistake:
        return _fail(str(mistake))
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # the commands turn those of their own files into mistakes
        # Python would flush, and fail again, at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has all it wants
            return 0
        return _fail(tr("Cannot write the output: {cause}.", cause=error.strerror))
    return status or 0


def _fail(message: str) -> int:
    print(f"playground: {' '.join(message.splitlines())}", file=sys.stderr)
    return 2
