# PyInstaller runs this for build.py.
import sys

import contents
from contents import FILE_TYPES, ICON, LICENCES, NAME, RECIPE, ROOT, VERSION
from licences import licences_of

found = Analysis(
    [str(RECIPE / "entry.py")],
    pathex=[str(ROOT)],
    hiddenimports=contents.modules(),
    excludes=contents.excluded_modules(),
    datas=contents.data_files(),
    # The app shows its own source.
    module_collection_mode={"playground": "pyz+py"},
)
binaries, data = contents.without_unused(found.binaries), contents.without_unused(found.datas)
if sys.platform == "linux":
    binaries = contents.without_desktop_libraries(binaries)
LICENCES.write_text(licences_of(binaries + data), "utf-8")
data.append((LICENCES.name, str(LICENCES), "DATA"))

code = PYZ(found.pure)
# On Windows, one program cannot both write to a terminal and open without one.
consoles = {NAME: False, "playground": True} if sys.platform == "win32" else {"playground": False}
icon = None if sys.platform == "linux" else str(ICON)
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, data, name="ml-playground")

if sys.platform == "darwin":
    identifier = "org.ml-playground.app"
    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=icon,
        version=VERSION,
        bundle_identifier=identifier,
        info_plist={
            "CFBundleLocalizations": contents.languages(),
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": f"{identifier}.{suffix}",
                    "UTTypeDescription": title,
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": [suffix]},
                }
                for suffix, title in FILE_TYPES.items()
            ],
            # By extension, since Xcode declares a type for .playground too.
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": title,
                    "CFBundleTypeExtensions": [suffix],
                    "CFBundleTypeIconFile": ICON.name,
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                }
                for suffix, title in FILE_TYPES.items()
            ],
        },
    )
