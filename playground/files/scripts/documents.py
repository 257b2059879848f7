"""Puts the parts together as a .py or an .ipynb file."""

import hashlib
import json
import os
from pathlib import Path

from playground.core.errors import PlaygroundError
from playground.core.messages import tr
from playground.engine.evaluate import evaluate
from playground.engine.experiment import Experiment
from playground.engine.headlines import title_of
from playground.engine.validation.sampling import is_large
from playground.files.english import made_in_english
from playground.files.scripts.checking import apology_code, errors_code, repeats
from playground.files.scripts.data import data_code, parts_of, with_unpacking
from playground.files.scripts.plots import plot_code
from playground.files.scripts.refitting import refits
from playground.files.scripts.writing import comment, imports_for, literal, names_in
from playground.files.writing import refuse_plugin_file, write_whole
from playground.plugins import file_of

FORMATS = "py", "ipynb"
_MARK = "ml_playground_checksum"
_NOT_RUN: dict[str, object] = {"execution_count": None, "outputs": []}
_FIRST_LINE = "# Exported from ML Playground. Checksum: {}\n"  # the same in every language
# A script of one of these names would be imported in the library's place.
_TAKEN = (
    "playground",
    "numpy",
    "matplotlib",
    "sklearn",
    "scipy",
    "base64",
    "json",
    "random",
    "pathlib",
)
# A notebook has no __file__, and runs in its own folder.
_LOADING = (
    'folder = Path(globals().get("__file__", ".")).parent\nplayground.load_plugin(folder / {})\n'
)


def sections_of(experiment: Experiment, title: str = "", caption: str = "") -> dict[str, str]:
    """The code under each heading. The first has no heading, and holds the imports."""
    report = evaluate(experiment)
    trained, parts = report.require(), parts_of(report)
    ways = refits(trained)
    refit = next((w for w in ways if is_large(experiment.data) or repeats(report, parts, w)), None)
    plugin = file_of(type(experiment.model)) if refit else None
    if refit is None:
        why = tr(
            "This script cannot repeat the app's fit, so it holds only the data. The usual cause "
            "is a model that cannot be written as code, or that learns something else each time."
        )
        later = {tr("Errors"): apology_code(report, why)}
    else:
        loading = _LOADING.format(literal(plugin.name)) if plugin else ""
        later = {
            tr("Fit"): loading + refit.code,
            tr("Errors"): errors_code(report, parts, refit),
            tr("Plot"): plot_code(report, parts, refit, title or title_of(experiment), caption),
        }
    data = with_unpacking(data_code(report, parts), "\n".join(later.values()))
    sections = {tr("Data"): data, **later}
    code = "\n".join(sections.values())
    imports = imports_for(code, {"Path": "pathlib", **refit.found} if refit else {})
    needs = _needs(imports, code)
    if plugin:
        beside = tr("Keep the plug-in {name} in the same folder.", name=literal(plugin.name))
        needs += f"\n# {beside}"
    return {"": f"{needs}\n{imports}".strip(), **sections}


def _needs(imports: str, code: str) -> str:
    if "playground" in names_in(code):
        return comment(tr("Run it where ML Playground and matplotlib are installed."))
    if "from sklearn" in imports:
        return comment(tr("It needs: pip install scikit-learn matplotlib"))
    return ""


def script_of(experiment: Experiment, format_: str, title: str = "", caption: str = "") -> bytes:
    sections = made_in_english(lambda: sections_of(experiment, title, caption))
    return (_script(sections) if format_ == "py" else _notebook(sections)).encode()


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _script(sections: dict[str, str]) -> str:
    blocks = (f"# %% {heading}\n{code}" if heading else code for heading, code in sections.items())
    body = "\n\n\n".join(blocks) + "\n"
    return _FIRST_LINE.format(_checksum(body)) + body


def _notebook(sections: dict[str, str]) -> str:
    cells: list[dict[str, object]] = []
    texts = []
    for heading, code in sections.items():
        for kind, text in (("markdown", f"## {heading}" if heading else ""), ("code", code)):
            if text:
                cell = {"cell_type": kind, "id": f"cell-{len(cells)}", "metadata": {}}
                run = _NOT_RUN if kind == "code" else {}
                cells.append({**cell, **run, "source": text.splitlines(keepends=True)})
                texts.append(text)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
        _MARK: _checksum("".join(texts)),
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _is_unedited_export(path: Path) -> bool:
    """Running a notebook is no edit."""
    try:
        text = path.read_text("utf-8")
        if path.suffix.lower() == ".py":
            first, _, body = text.partition("\n")
            return f"{first}\n" == _FIRST_LINE.format(_checksum(body))
        notebook = json.loads(text)
        sources = "".join("".join(cell["source"]) for cell in notebook["cells"])
        return bool(notebook["metadata"][_MARK] == _checksum(sources))
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def save_script(
    experiment: Experiment, path: Path, title: str = "", caption: str = "", force: bool = False
) -> None:
    """In the format of the path's ending. Only by `force` does it replace somebody's work."""
    format_ = path.suffix.lower()[1:]
    refuse_plugin_file(path)
    if (plugin := file_of(type(experiment.model))) and plugin.name.lower() == path.name.lower():
        text = tr(
            "The script must lie beside the plug-in {name}, so it needs another name.",
            name=plugin.name,
        )
        raise PlaygroundError(text)
    if format_ == "py" and path.stem in _TAKEN:
        text = tr(
            "A script called {name} would hide the library of that name. Choose another name.",
            name=path.name,
        )
        raise PlaygroundError(text)
    if not force and os.path.isfile(path) and path.stat().st_size and not _is_unedited_export(path):
        text = tr(
            "{path} exists, and is not an earlier export, or has been edited since. "
            "Choose another name, or replace it with --force.",
            path=path,
        )
        raise PlaygroundError(text)
    write_whole(path, script_of(experiment, format_, title, caption))
