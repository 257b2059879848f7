"""What goes into a package, and what stays out."""

import sys
import sysconfig
import tomllib
from collections.abc import Iterable
from fnmatch import fnmatch
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files

ROOT = Path(__file__).resolve().parent.parent
RECIPE, WORK = ROOT / "packaging", ROOT / "build" / sys.platform
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NAME, VERSION = "ML Playground", PROJECT["version"]
FILE_TYPES = {
    "playground": "ML Playground experiment",
    "lesson": "ML Playground lesson",
    "answers": "ML Playground answers",
}
ICON = WORK / ("icon.icns" if sys.platform == "darwin" else "icon.ico")
LICENCES = WORK / "Licences.txt"

Entry = tuple[str, str, str]  # PyInstaller's: the place in the package, the source, and the kind

_UNUSED_MODULES = (
    *("tkinter", "readline", "curses"),
    *("PySide6.QtNetwork", "PySide6.QtTest"),
    *("PIL.AvifImagePlugin", "PIL._avif"),
)
_UNUSED_FILES = (
    "*.dist-info/direct_url.json",  # it names the folder that the package was built in
    "playground/assets/locale/*.po*",
    "*/plugins/egldeviceintegrations/*",
    "*/plugins/generic/*",
    "*/plugins/platformthemes/libqgtk3.so",
    "*/plugins/wayland-graphics-integration-*",
    "*/plugins/xcbglintegrations/*",
    "*/opengl32sw.dll",
    # Windows has these itself, and Qt fails with another icuuc.dll.
    "api-ms-win-*.dll",
    "ucrtbase.dll",
    "icu*.dll",
)
# Qt needs these on X11, and not every desktop has them.
_X11_HELPERS = "cursor", "icccm", "image", "keysyms", "render-util", "shape", "util"


def dependencies() -> list[Distribution]:
    """All that the app requires here, directly or not."""
    found, waiting = {}, list(PROJECT["dependencies"])
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.marker is None or wanted.marker.evaluate({"extra": ""}):
            package = distribution(wanted.name)
            found[package.name] = package
            waiting += package.requires or []
    return [found[name] for name in sorted(found, key=str.lower)]


def languages() -> list[str]:
    return ["en", *sorted(path.name for path in ROOT.glob("assets/locale/*") if path.is_dir())]


def modules() -> list[str]:
    """Many are imported by name, where PyInstaller cannot see it."""
    files = (path.relative_to(ROOT) for path in sorted((ROOT / "playground").rglob("*.py")))
    own = [".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files]
    return [*own, "ziamath.fonts", "ziafont.fonts"]


def excluded_modules() -> list[str]:
    """Whatever else is installed, such as the tests' packages, stays out."""
    required = {PROJECT["name"], *(package.name for package in dependencies())}
    installed = packages_distributions().items()
    others = {name for name, owners in installed if required.isdisjoint(owners)}
    return sorted({*others, *_UNUSED_MODULES} - {"playground", *sys.builtin_module_names})


def data_files() -> list[tuple[str, str]]:
    files = [(str(ROOT / name), f"playground/{name}") for name in ("assets", "sample_data")]
    for package in ("ziamath", "ziafont", "latex2mathml"):
        files += collect_data_files(package)
    # ui/icons.py finds this package and reads one font, but never imports it.
    icons = ["__init__.py", "fonts/materialdesignicons6-*"]
    return files + collect_data_files("qtawesome", include_py_files=True, includes=icons)


def without_unused(entries: Iterable[Entry]) -> list[Entry]:
    def is_used(place: Path) -> bool:
        if place.suffix == ".qm":
            return place.stem.partition("_")[2] in languages()
        return not any(fnmatch(place.as_posix(), pattern) for pattern in _UNUSED_FILES)

    return [entry for entry in entries if is_used(Path(entry[0]))]


def is_from_a_wheel(source: str) -> bool:
    return Path(source).resolve().is_relative_to(Path(sysconfig.get_path("platlib")).resolve())


def without_desktop_libraries(binaries: list[Entry]) -> list[Entry]:
    """On Linux, old copies of fontconfig, GLib and the like would hide the desktop's own."""
    pythons = [
        source
        for place, source, kind in binaries
        if not is_from_a_wheel(source) and (kind == "EXTENSION" or place.startswith("libpython"))
    ]
    needed = {name for source in pythons for name, _ in get_imports(source)}
    helpers = tuple(f"libxcb-{name}.so" for name in _X11_HELPERS)
    return [
        (place, source, kind)
        for place, source, kind in binaries
        if is_from_a_wheel(source)
        or kind == "SYMLINK"
        or source in pythons
        or place in needed
        or place.startswith(helpers)
    ]
