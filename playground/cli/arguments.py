"""The commands and their options. Reading them imports no numpy, so help comes at once."""

import argparse
import codecs
import re
from argparse import ArgumentTypeError
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from playground.core.errors import PlaygroundError
from playground.core.messages import tr, trn

if TYPE_CHECKING:
    from playground.engine.experiment import Validation

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}
_MARKS = _SEPARATORS | {"point": "."}


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        print(self.format_help(), end="", flush=True)  # argparse would hide a failed write

    def error(self, message: str) -> NoReturn:
        raise PlaygroundError(
            tr("{cause}. See “{command} --help”.", cause=message, command=self.prog)
        )


def parse(argv: list[str]) -> argparse.Namespace:
    vars(argparse).update(_=tr, ngettext=trn)  # its own messages go through our catalogue too
    parser = _Parser(prog="playground")
    subparsers = parser.add_subparsers(required=True)

    def command(name: str, description: str) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(name, description=description)
        subparser.set_defaults(command=name)
        return subparser

    fit = command("fit", tr("Fit one model and print its report."))
    _add_experiment_options(fit)

    sweep = command("sweep", tr("Print errors against a hyperparameter."))
    _add_experiment_options(sweep)
    add = sweep.add_argument
    add("--over", required=True, metavar="PARAM", help=tr("the hyperparameter to vary"))
    add("--values", metavar="1,3,21", help=tr("its values (default: its slider's range)"))

    gram = command("gram", tr("Print a kernel's Gram matrix."))
    _add_data_options(gram)
    gram.add_argument("--kernel", metavar="EXPR", help=tr("such as rbf(gamma=2) or spectrum(n=3)"))
    gram.set_defaults(set=[], model=None, test=None, test_fraction=None, cv=None, seed=None)

    purpose = tr("Write a saved experiment as a figure, numbers or a script; or a lesson as a PDF.")
    add = command("export", purpose).add_argument
    sources = tr("a .playground file, a .lesson file, or a built-in lesson's name")
    add("file", type=Path, metavar="EXPERIMENT|LESSON", help=sources)
    add("--answers", action="store_true", help=tr("put the answers in a lesson's handout"))
    formats = tr(".png, .svg, .pdf, .gif, .csv, or a script: .py or .ipynb")
    add("-o", "--output", type=Path, required=True, metavar="FIGURE", help=formats)
    subjects = tr(
        "canvas (the default), a chart's name, canvas-and-chart or features; "
        "for .csv also points or curves"
    )
    add("--what", default="canvas", metavar="NAME", help=subjects)
    sizes = tr("in pixels (default: 1600x1200; 1920x900 for a row of plots, 800x600 for a GIF)")
    add("--size", type=_size, metavar="WxH", help=sizes)
    add("--title", default="", metavar="TEXT", help=tr("written above the figure"))
    add("--caption", default="", metavar="TEXT", help=tr("written below it"))
    series = tr("what a GIF runs through: steps, or a hyperparameter")
    add("--over", default="", metavar="PARAM", help=series)
    add(
        "--force",
        action="store_true",
        help=tr("replace a table or script that is not such an export"),
    )

    add = command("mark", tr("Mark a folder of students' answers.")).add_argument
    add("lesson", metavar="LESSON", help=tr("a .lesson file, or a built-in lesson's name"))
    add("folder", type=Path, metavar="FOLDER", help=tr("with .answers files, at any depth"))
    add("-o", "--output", type=Path, metavar="FILE.csv", help=tr("default: print the CSV"))
    add("--force", action="store_true", help=tr("replace a file that is not a sheet of marks"))

    listing = command("list", tr("List what the app comes with."))
    listing.add_argument("what", choices=["models", "samples", "generators", "lessons"])

    for each in (fit, sweep, gram, listing):
        each.add_argument("--json", action="store_true", help=tr("print JSON in place of a table"))
    for each in subparsers.choices.values():
        _add_plugin_option(each)
    at = 0
    while argv[at:] and argv[at].partition("=")[0] == "--plugin":  # it may precede the command
        at += 1 if "=" in argv[at] else 2
    if argv[at:] and argv[at] in subparsers.choices:
        return parser.parse_args(_with_truth_joined([argv[at], *argv[:at], *argv[at + 1 :]]))

    summaries = [f"  {name:8}{sub.description}" for name, sub in subparsers.choices.items()]
    window = _Parser(
        prog="playground",
        description=tr("Open the window: place points, pick a model, and watch it learn."),
        epilog="\n".join([tr("commands that need no display (each has --help):"), *summaries]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = window.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help=tr("an experiment or a data file"))
    add("--lesson", metavar="NAME", help=tr("see “playground list lessons”"))
    add("--self-check", action="store_true", help=tr("try each part of the app, and report"))
    _add_plugin_option(window)
    window.set_defaults(command="window")
    return window.parse_args(argv)


def _add_plugin_option(parser: argparse.ArgumentParser) -> None:
    purpose = tr("run this file, and offer its models")
    parser.add_argument("--plugin", action="append", default=[], metavar="FILE.py", help=purpose)


def _with_truth_joined(argv: list[str]) -> list[str]:
    """argparse would take the formula in “--truth -x^2” for an option."""
    for at, (option, value) in enumerate(pairwise(argv)):
        if option == "--truth" and not value.startswith("--"):
            return [*argv[:at], f"{option}={value}", *argv[at + 2 :]]
    return argv


def _add_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help=tr("a data file, an experiment, or the name of a sample or a generator"),
    )
    add(
        "--x",
        metavar="COL[,COL…]",
        help=tr("input columns (default: the other columns of numbers)"),
    )
    add(
        "--y",
        metavar="COL",
        help=tr("target or class column (default: the one that suits the model)"),
    )
    add(
        "--standardize",
        "--standardise",
        action="store_true",
        help=tr("scale inputs by the training mean and spread"),
    )
    add("--sheet", metavar="NAME", help=tr("of a workbook"))
    add("--separator", type=_mark, metavar="MARK", help=tr("comma, semicolon, tab, bar or space"))
    add("--decimal", type=_mark, metavar="MARK", help=tr("point or comma"))
    encodings = tr("of a text file, such as utf-8, cp1250 or cp1251")
    add("--encoding", type=_encoding, metavar="NAME", help=encodings)
    orders = tr("how to read a date such as 01/02/2024")
    add("--dates", choices=["day-first", "month-first"], help=orders)
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help=tr("whether a row names the columns"),
    )
    generators = tr("FILE is then a name from “playground list generators”.")
    add = parser.add_argument_group(tr("generated data"), generators).add_argument
    add("--truth", metavar="EXPR", help=tr("the true curve on [0, 1], such as sin(2*pi*x)"))
    add("--points", metavar="N", help=tr("how many points to draw"))
    add("--noise", metavar="SD", help=tr("the standard deviation of the noise"))
    add("--outliers", metavar="F", help=tr("the share of points far off a curve"))
    add("--label-noise", metavar="F", help=tr("the share of points with a wrong class"))
    add("--extra", metavar="N", help=tr("more inputs, of pure noise, for curse"))


def _add_experiment_options(parser: argparse.ArgumentParser) -> None:
    _add_data_options(parser)
    add = parser.add_argument
    add("--model", metavar="NAME", help=tr("see “playground list models”"))
    add("--set", action="append", default=[], metavar="KEY=VALUE", help=tr("set a hyperparameter"))
    tests = parser.add_mutually_exclusive_group().add_argument
    tests("--test", type=Path, metavar="FILE", help=tr("a file of test rows"))
    tests(
        "--test-fraction", type=_fraction, metavar="F", help=tr("set this share aside for testing")
    )
    add("--cv", type=_folds, metavar="N|loo", help=tr("cross-validate on the training rows"))
    add("--save", type=Path, metavar="FILE.playground", help=tr("write the experiment"))
    add(
        "--seed",
        type=_seed,
        metavar="N",
        help=tr("for generated points, the split and the model's draws (default: 0)"),
    )


def _mark(text: str) -> str:
    return _MARKS.get(text.lower(), text)


def _encoding(text: str) -> str:
    """Any of an encoding's names will do, such as windows-1250 for cp1250."""
    with suppress(LookupError, ValueError):
        text = codecs.lookup(text).name
    return {"iso8859-1": "cp1252", "shift_jis": "cp932", "gbk": "gb18030"}.get(text, text)


def _size(text: str) -> tuple[int, int]:
    if sides := re.fullmatch(r"([0-9]{1,6})[x×]([0-9]{1,6})", text.lower()):
        return int(sides[1]), int(sides[2])
    raise ArgumentTypeError(tr("{text!r} is not a size such as 1600x1200", text=text))


def _fraction(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text)) < 1:
            return share
    raise ArgumentTypeError(
        tr("{text!r} is not a number from 0 up to, but not including, 1", text=text)
    )


def _folds(text: str) -> "Validation":
    from playground.engine.experiment import Validation

    with suppress(PlaygroundError):
        return Validation("loo") if text.lower() == "loo" else Validation().set("folds", text)
    raise ArgumentTypeError(tr("{text!r} is neither loo nor 2 or more folds", text=text))


def _seed(text: str) -> int:
    if text.isascii() and text.isdigit() and len(text) < 16:
        return int(text)
    raise ArgumentTypeError(tr("{text!r} is not a whole number of up to 15 digits", text=text))
