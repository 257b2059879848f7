"""The commands and their options."""

import argparse
import re
from pathlib import Path
from typing import NoReturn

from playground.cli import commands
from playground.core.errors import PlaygroundError
from playground.engine.experiment import Validation


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="", flush=True)  # argparse would hide a failed write

    def error(self, message: str) -> NoReturn:
        raise PlaygroundError(f"{message}. See “{self.prog} --help”.")


def parse(argv: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="playground")
    subparsers = parser.add_subparsers(required=True)

    fit = subparsers.add_parser("fit", description="Fit one model and print its report.")
    _add_experiment_options(fit)
    fit.set_defaults(run=commands.fit)

    sweep = subparsers.add_parser("sweep", description="Print errors against a hyperparameter.")
    _add_experiment_options(sweep)
    sweep.add_argument("--over", required=True, metavar="PARAM", help="the hyperparameter to vary")
    sweep.add_argument(
        "--values", metavar="1,3,21", help="its values (default: its slider's range)"
    )
    sweep.set_defaults(run=commands.sweep)

    gram = subparsers.add_parser("gram", description="Print a kernel's Gram matrix.")
    _add_data_options(gram)
    gram.add_argument("--kernel", metavar="EXPR", help="such as rbf(gamma=2) or spectrum(n=3)")
    unused = dict.fromkeys(("model", "test", "test_fraction", "cv", "seed"))
    gram.set_defaults(run=commands.gram, set=[], **unused)

    export = subparsers.add_parser("export", description="Draw a saved experiment to a file.")
    add = export.add_argument
    add("file", type=Path, metavar="EXPERIMENT", help="a .playground file")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FIGURE",
        help=".png, .svg, .pdf, .gif or .csv",
    )
    add(
        "--what",
        default="canvas",
        metavar="NAME",
        help="canvas (the default), a chart's name or features; for .csv also points or curves",
    )
    add(
        "--size",
        type=_size,
        metavar="WxH",
        help="in pixels (default: 1600x1200, and 800x600 for a GIF)",
    )
    add(
        "--over",
        default="",
        metavar="PARAM",
        help="what a GIF runs through: steps, or a hyperparameter",
    )
    add("--force", action="store_true", help="replace a table that is not such an export")
    export.set_defaults(run=commands.export)

    listing = subparsers.add_parser("list", description="List what the app comes with.")
    listing.add_argument("what", choices=list(commands.LISTINGS))
    listing.set_defaults(run=commands.list_)

    for command in (fit, sweep, gram, listing):
        command.add_argument("--json", action="store_true", help="print JSON in place of a table")
    if argv and argv[0] in subparsers.choices:
        return parser.parse_args(argv)

    window = _Parser(
        prog="playground",
        description="Open the window: place points, pick a model, and watch it learn.",
        epilog="commands that need no display (each has --help):\n"
        + "".join(f"  {name:8}{sub.description}\n" for name, sub in subparsers.choices.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    window.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="an experiment or a data file"
    )
    window.add_argument("--lesson", metavar="NAME", help="see “playground list lessons”")
    window.set_defaults(run=commands.window)
    return window.parse_args(argv)


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a data file, an experiment, or a sample's name")
    add("--x", metavar="COL[,COL…]", help="input columns (default: the other numeric ones)")
    add("--y", metavar="COL", help="target or class column (default: the last)")
    add("--standardize", action="store_true", help="scale inputs by the training mean and spread")
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--separator", type=_mark, metavar="MARK", help="comma, semicolon, tab, bar or space")
    add("--decimal", type=_mark, metavar="MARK", help="point or comma")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a row names the columns")


def _add_experiment_options(parser: argparse.ArgumentParser) -> None:
    _add_data_options(parser)
    add = parser.add_argument
    add("--model", metavar="NAME", help="see “playground list models”")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="set a hyperparameter")
    tests = parser.add_mutually_exclusive_group().add_argument
    tests("--test", type=Path, metavar="FILE", help="a file of test rows")
    tests("--test-fraction", type=_fraction, metavar="F", help="set this share aside for testing")
    add("--cv", type=_folds, metavar="N|loo", help="cross-validate on the training rows")
    add("--save", type=Path, metavar="FILE.playground", help="write the experiment")
    add("--seed", type=_seed, metavar="N", help="for the split and the model's draws (default: 0)")


def _mark(text: str) -> str:
    names = {
        "comma": ",",
        "semicolon": ";",
        "tab": "\t",
        "\\t": "\t",
        "bar": "|",
        "space": " ",
        "point": ".",
    }
    return names.get(text.lower(), text)


def _size(text: str) -> tuple[int, int]:
    if sides := re.fullmatch(r"([0-9]{1,6})[x×]([0-9]{1,6})", text.lower()):
        return int(sides[1]), int(sides[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1600x1200")


def _fraction(text: str) -> float:
    try:
        if 0 <= (share := float(text)) < 1:
            return share
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 up to, but not including, 1")


def _folds(text: str) -> Validation:
    try:
        return Validation("loo") if text.lower() == "loo" else Validation().set("folds", text)
    except PlaygroundError:
        raise argparse.ArgumentTypeError(f"{text!r} is neither loo nor 2 or more folds") from None


def _seed(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 16:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of up to 15 digits")
