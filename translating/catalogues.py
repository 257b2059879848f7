"""Reads, updates and compiles the .po files."""

import subprocess
import sysconfig
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree.ElementTree import Element, SubElement, tostring

from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from playground.core.messages import LANGUAGES, LOCALE
from translating.sources import KEY

TRANSLATED = [code for code in LANGUAGES if code != "en"]
_DATE = datetime(2027, 1, 1, tzinfo=UTC)  # fixed, so that a file changes only when its texts do
_HEADER = "# ML Playground. These translations are model-made. See docs/languages.md."


def read(code: str, domain: str) -> Catalog:
    path = LOCALE / code / f"{domain}.po"
    if not path.exists():
        new = Catalog(
            code,
            header_comment=_HEADER,
            project="ML Playground",
            version=domain,
            msgid_bugs_address="see docs/languages.md",
            creation_date=_DATE,
            revision_date=_DATE,
            last_translator="model-made",
            language_team=LANGUAGES[code],
            fuzzy=False,
        )
        # Babel would give these a third form, for exact millions.
        if code in ("es", "it"):
            new.mime_headers = [("Plural-Forms", "nplurals=2; plural=(n != 1);")]
        return new
    with path.open("rb") as file:
        return read_po(file, code, abort_invalid=True)


def updated(code: str, domain: str, template: Catalog) -> Catalog:
    """A reworded message keeps its old translation, marked as fuzzy and so not used."""
    catalogue = read(code, domain)
    catalogue.update(template, update_creation_date=False)
    return catalogue


def write(catalogue: Catalog, code: str, domain: str) -> None:
    (LOCALE / code).mkdir(parents=True, exist_ok=True)
    with (LOCALE / code / f"{domain}.po").open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    with (LOCALE / code / f"{domain}.mo").open("wb") as file:
        write_mo(file, catalogue)


def write_keys(catalogue: Catalog, code: str) -> None:
    """Qt writes the keys in menus itself, so it gets their names in its own format."""
    root = Element("TS", language=code)
    context = SubElement(root, "context")
    SubElement(context, "name").text = "QShortcut"
    for key in (each for each in entries(catalogue) if each.context == KEY and is_done(each)):
        message = SubElement(context, "message")
        SubElement(message, "source").text = str(key.id)
        SubElement(message, "translation").text = str(key.string)
    with TemporaryDirectory() as folder:
        source, compiled = Path(folder, "keys.ts"), LOCALE / code / "keys.qm"
        source.write_bytes(tostring(root, "utf-8"))
        lrelease = Path(sysconfig.get_path("scripts"), "pyside6-lrelease")
        subprocess.run([lrelease, "-silent", source, "-qm", compiled], check=True)


def entries(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    """The singular and plural of a message's id or string, or its one form."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def is_done(message: Message) -> bool:
    return all(forms(message.string)) and not message.fuzzy
