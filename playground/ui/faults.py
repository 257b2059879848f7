"""Unexpected exceptions: logged in full, and told to the user in one sentence."""

import logging
import os
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.notices import Notice
from playground.plugins import NeverReturned

log = logging.getLogger("playground")


def app_folder() -> Path:
    if chosen := os.environ.get("PLAYGROUND_HOME"):
        return Path(chosen).absolute()
    where = QStandardPaths.StandardLocation.GenericDataLocation
    return Path(QStandardPaths.writableLocation(where)) / "ml-playground"


def log_path() -> Path:
    return app_folder() / "playground.log"


def start_logging() -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    # A read-only home must not keep the window shut.
    with suppress(OSError):
        app_folder().mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(log_path(), "a", 10**6, 1, "utf-8", errors="replace"))
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=handlers, force=True)


def notice_of(failure: BaseException) -> Notice:
    if isinstance(failure, PlaygroundError | NeverReturned):
        return Notice("error", str(failure))
    log.error("Unexpected exception", exc_info=failure)
    cause = " ".join(f"{type(failure).__name__}: {failure}".split())[:90]
    text = tr("A fault in the app ({cause}). Your points are safe.", cause=cause)
    return Notice("error", " ".join([text, tr("The log is at {path}.", path=log_path())]))
