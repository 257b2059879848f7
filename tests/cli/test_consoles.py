"""The commands on a console with few characters, and with no console."""

import io
import sys
from contextlib import suppress

import pytest

from playground.cli import main
from playground.cli.streams import as_printed

COMMANDS = "fit", "sweep", "gram", "list", "export", "mark"


def printed(monkeypatch, encoding, arguments):
    console = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(sys, "stderr", console)
    with suppress(SystemExit):
        main(arguments.split())
    return console.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize(
    "arguments",
    [
        "--help",
        *(f"{each} --help" for each in COMMANDS),
        "list models",
        "list lessons",
        "fit sine",
        "fit nó",
    ],
)
def test_nothing_is_lost_in_code_page_437(monkeypatch, arguments):
    whole, plain = (printed(monkeypatch, each, arguments) for each in ("utf-8", "cp437"))
    assert whole and plain.count("\n") == whole.count("\n")
    assert plain.count("?") == whole.count("?")


def test_missing_characters_are_spelled_out(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp437"))
    assert as_printed("“λ” = −1.5 w₁x³… Ó ñ 猫") == '"lambda" = -1.5 w1x^3... O ñ ?'


@pytest.mark.parametrize(("arguments", "status"), [("list models", 0), ("fit missing.csv", 2)])
def test_a_command_needs_no_streams(monkeypatch, arguments, status):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(arguments.split()) == status
    sys.stdout.close()
    sys.stderr.close()
