"""The command line."""

import os
import sys
from collections.abc import Sequence

from playground.cli.arguments import parse
from playground.core.errors import PlaygroundError


def main(argv: Sequence[str] | None = None) -> int:
    try:
        options = parse(sys.argv[1:] if argv is None else list(argv))
        status = options.run(options)
        sys.stdout.flush()
    except PlaygroundError as mistake:
        print(f"playground: {' '.join(str(mistake).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants. Python would flush and fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status or 0
