"""Gathers the licences of all that a package holds into one text."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, version
from pathlib import Path
from typing import Any

from contents import NAME, ROOT, Entry, dependencies, is_from_a_wheel
from fontTools.ttLib import TTFont

Section = tuple[str, str]  # a title and a text

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_FONT_NOTICES = 0, 13, 14  # in a font's table of names: copyright, licence, and its address
# Qt's wheels, the fonts and the Rust crates name these, and do not hold their texts.
_NAMED_ONLY = "LGPL-3.0", "GPL-3.0", "ICU", "Apache-2.0", "OFL-1.1", "MIT", "BSD-3-Clause", "Zlib"
_QT = """\
Qt and PySide6 {version} are used, unchanged, under the GNU LGPL version 3, which is given below.
They are separate libraries in the folder PySide6, and you may replace them.
Their source: https://download.qt.io/official_releases/
Qt holds other people's code, whose notices are not in its wheels, and so are not in this file.
They are in that source, and at https://doc.qt.io/qt-6/licenses-used-in-qt.html"""


def _read(path: object) -> str:
    return Path(str(path)).read_text("utf-8", errors="replace")


def _python() -> Section:
    folders = sys.base_prefix, sysconfig.get_path("stdlib")
    file, *_ = (path for folder in folders for path in Path(folder).glob("LICENSE*.txt"))
    return f"Python {sys.version.split()[0]}", _read(file)


def _terms(entry: dict[str, Any]) -> str:
    """CycloneDX has three ways to name a licence."""
    return entry.get("expression") or entry["license"].get("id") or entry["license"]["name"]


def _crates(package: Distribution) -> Iterator[str]:
    """The Rust libraries compiled into a wheel, which only its bill of materials names."""
    for file in package.files or []:
        if file.match("sboms/*.cyclonedx.json"):
            for crate in json.loads(_read(file.locate()))["components"]:
                if crate.get("scope") != "excluded":
                    terms = " AND ".join(map(_terms, crate.get("licenses", []))) or "none stated"
                    authors = f", by {crate['author']}" if "author" in crate else ""
                    yield f"Built with {crate['name']} {crate['version']}{authors}: {terms}"


def _package(package: Distribution) -> Section:
    about = package.metadata
    stated = about.get("License-Expression") or about.get("License") or ""
    texts = [
        _read(file.locate())
        for file in package.files or []
        if _LICENCE_FILE.search(file.name) and file.suffix not in (".py", ".pyc", ".html")
    ]
    if not (texts or stated):
        raise SystemExit(f"{package.name} states no licence.")
    if not texts:
        texts = [about.get("Author-email") or about.get("Author") or ""]
    # Some give the licences of their fonts only in their description.
    fonts = re.findall(r"^.* fonts? (?:is|are) licensed .*$", about.get("Description") or "", re.M)
    lines = dict.fromkeys([stated.partition("\n")[0], *texts, *fonts, *_crates(package)])
    return f"{package.name} {package.version}", "\n\n".join(lines)


def _fonts(files: list[Entry]) -> Iterator[Section]:
    for place, source, _ in files:
        if place.endswith(".ttf"):
            names = TTFont(source, lazy=True)["name"]
            if notices := list(filter(None, map(names.getDebugName, _FONT_NOTICES))):
                yield Path(place).name, "\n\n".join(notices)


def _debian_libraries(sources: set[Path]) -> Iterator[Section]:
    patterns = [f"*/{path.parent.name}/{path.name}" for path in sources]
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for name in sorted({line.partition(":")[0] for line in found.stdout.splitlines()}):
        yield name, _read(f"/usr/share/doc/{name}/copyright")


def _conda_libraries(sources: set[Path]) -> Iterator[Section]:
    for path in sorted(Path(sys.base_prefix).glob("conda-meta/*.json")):
        record = json.loads(_read(path))
        if not sources.isdisjoint(Path(sys.base_prefix, file) for file in record["files"]):
            files = Path(record["extracted_package_dir"]).glob("info/licenses/**/*")
            texts = [_read(file) for file in files if file.is_file()]
            yield path.stem, "\n\n".join([record["license"], *texts])


def _sections(files: list[Entry]) -> Iterator[Section]:
    yield NAME, _read(ROOT / "LICENSE")
    for path in sorted((ROOT / "sample_data").rglob("*")):
        if path.stem.endswith(("README", "NOTICE")):
            yield path.relative_to(ROOT).as_posix(), _read(path)
    yield _python()
    yield "Qt", _QT.format(version=version("PySide6-Essentials"))
    yield from map(_package, [*dependencies(), distribution("pyinstaller")])
    yield from _fonts(files)
    libraries = {Path(s) for _, s, kind in files if kind == "BINARY" and not is_from_a_wheel(s)}
    if shutil.which("dpkg-query"):
        yield from _debian_libraries(libraries)
    yield from _conda_libraries(libraries)
    for name in _NAMED_ONLY:
        yield name, _read(distribution("spdx").locate_file(f"spdx/data/{name}.txt"))


def licences_of(files: list[Entry]) -> str:
    rule = "=" * 80
    return "\n\n".join(
        f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in _sections(files)
    )
