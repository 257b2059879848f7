"""Builds the double-click app for the system that it runs on, into dist/."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import PyInstaller.__main__
from contents import FILE_TYPES, ICON, LICENCES, NAME, RECIPE, ROOT, VERSION, WORK
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_MOST_MEGABYTES = 150
_FROZEN = WORK / "frozen"
_FOLDER = _FROZEN / "ml-playground"
_DRAWING = ROOT / "assets" / "icon.svg"


def make_icon() -> None:
    image = QImage(1024, 1024, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(_DRAWING)).render(painter)
    Image.frombytes("RGBA", image.size().toTuple(), image.constBits()).save(ICON)


def windows_installer(target: Path) -> None:
    usual = Path(os.environ["PROGRAMFILES(X86)"], "NSIS")
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if makensis is None:
        raise SystemExit("NSIS is needed to make the installer: winget install NSIS.NSIS")
    shutil.copy(LICENCES, _FOLDER)
    types = WORK / "types.nsh"
    lines = (f'!insertmacro ${{ACTION}} {end} "{title}"\n' for end, title in FILE_TYPES.items())
    types.write_text("".join(lines), "utf-8")
    values = {"VERSION": VERSION, "FOLDER": _FOLDER, "ICON": ICON, "TYPES": types, "OUT": target}
    defined = [f"-D{name}={value}" for name, value in values.items()]
    script = RECIPE / "installer.nsi"
    subprocess.run([makensis, "-V2", "-INPUTCHARSET", "UTF8", *defined, script], check=True)


def macos_disk_image(target: Path) -> None:
    shutil.rmtree(_FOLDER)  # the .app beside it has a copy of everything
    shutil.copy(LICENCES, _FROZEN)
    (_FROZEN / "Applications").symlink_to("/Applications")
    options = "-volname", NAME, "-srcfolder", _FROZEN, "-fs", "HFS+", "-format", "ULMO"
    subprocess.run(["hdiutil", "create", *options, target], check=True)


def linux_archive(target: Path) -> None:
    for path in (LICENCES, _DRAWING, RECIPE / "install.sh"):
        shutil.copy(path, _FOLDER)
    types = "".join(
        f'<mime-type type="application/x-ml-playground-{suffix}"><comment>{title}</comment>'
        f'<icon name="ml-playground"/><glob pattern="*.{suffix}"/></mime-type>\n'
        for suffix, title in FILE_TYPES.items()
    )
    namespace = "http://www.freedesktop.org/standards/shared-mime-info"
    (_FOLDER / "_internal" / "types.xml").write_text(
        f'<?xml version="1.0"?>\n<mime-info xmlns="{namespace}">\n{types}</mime-info>\n', "utf-8"
    )
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(_FOLDER, _FOLDER.name)


def main() -> None:
    system, suffix, pack = {
        "win32": ("windows", "exe", windows_installer),
        "darwin": ("macos", "dmg", macos_disk_image),
        "linux": ("linux", "tar.gz", linux_archive),
    }[sys.platform]
    name = f"ml-playground-{VERSION}-{system}-{platform.machine().lower()}.{suffix}"
    target = ROOT / "dist" / name
    target.unlink(missing_ok=True)
    shutil.rmtree(_FROZEN, ignore_errors=True)
    for folder in (WORK, target.parent):
        folder.mkdir(parents=True, exist_ok=True)
    make_icon()
    folders = "--workpath", str(WORK), "--distpath", str(_FROZEN)
    PyInstaller.__main__.run([str(RECIPE / "playground.spec"), *folders, "--log-level", "WARN"])
    pack(target)
    megabytes = target.stat().st_size / 1e6
    print(f"{target}: {megabytes:.0f} MB")
    if megabytes >= _MOST_MEGABYTES:
        raise SystemExit(f"A download must be under {_MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
