"""Every message in the package can be translated: it is whole, marked, and has named arguments."""

import ast
import re
from string import Formatter

import pytest

from tests.pseudo_locale import MARKERS, PACKAGE, called, sources

# What takes text for users, besides PlaygroundError and its subclasses: the text's place and name.
SHOWN = {"Notice": (1, "text"), "Note": (0, "text"), "require": (1, "fault")}


def is_literal(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_plain(node):
    """Whether the expression only holds a text, and does not build one."""
    if isinstance(node, ast.IfExp):
        return is_plain(node.body) and is_plain(node.orelse)
    if isinstance(node, ast.BoolOp):
        return all(map(is_plain, node.values))
    if isinstance(node, ast.Call):
        return called(node) in ("tr_later", "get")
    return isinstance(node, ast.Name | ast.Attribute | ast.Subscript)


def placeholders(message):
    return {name for _, name, _, _ in Formatter().parse(message) if name is not None}


def built_messages(tree):
    for node in ast.walk(tree):
        if (marker := called(node)) in MARKERS:
            for message in node.args[: MARKERS[marker]]:
                if not (is_literal(message) or (marker == "tr" and is_plain(message))):
                    yield node


def wrong_placeholders(tree):
    for node in ast.walk(tree):
        if (marker := called(node)) not in MARKERS:
            continue
        messages = [each.value for each in node.args[: MARKERS[marker]] if is_literal(each)]
        used = set().union(*map(placeholders, messages))
        given = {keyword.arg for keyword in node.keywords}
        # With tr_later the values come later, and with ** they cannot be seen.
        comparable = messages and marker != "tr_later" and None not in given
        wanted = used - {"count"} if marker == "trn" else used
        if not all(map(str.isidentifier, used)) or (comparable and wanted != given):
            yield node


def translated_on_import(node):
    if called(node) in ("tr", "trn"):
        yield node
    is_function = isinstance(node, ast.FunctionDef | ast.Lambda)
    # Of a function, only the defaults and decorators run when it is defined.
    run = [node.args, *getattr(node, "decorator_list", [])] if is_function else None
    for child in run or ast.iter_child_nodes(node):
        yield from translated_on_import(child)


def has_unmarked_words(node):
    """Whether the expression's value has words that come from an unmarked literal."""
    match node:
        case ast.Constant(str(text)):
            return bool(re.search(r"[A-Za-z]{3}", text))
        case ast.JoinedStr(parts) | ast.BoolOp(values=parts) | ast.List(parts) | ast.Tuple(parts):
            return any(map(has_unmarked_words, parts))
        case ast.BinOp(left=a, right=b) | ast.IfExp(body=a, orelse=b):
            return has_unmarked_words(a) or has_unmarked_words(b)
        case ast.FormattedValue(value):
            return has_unmarked_words(value)
        case ast.Call(ast.Attribute(text, "join" | "format" | "strip"), arguments):
            return any(map(has_unmarked_words, [text, *arguments]))
    return False


def error_names():
    trees = sources().values()
    classes = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    names, found = set(), {"PlaygroundError"}
    while found:
        names |= found
        found = {c.name for c in classes if any(ast.unparse(base) in found for base in c.bases)}
    return names


TAKES_TEXT = SHOWN | dict.fromkeys(error_names(), (0, "cause"))


def unmarked_text(tree):
    for node in ast.walk(tree):
        if called(node) in TAKES_TEXT:
            place, name = TAKES_TEXT[called(node)]
            texts = node.args[place:] + [
                k.value for k in node.keywords if k.arg in (name, "remedy")
            ]
            if any(map(has_unmarked_words, texts)):
                yield node


@pytest.mark.parametrize(
    "faults", [built_messages, wrong_placeholders, translated_on_import, unmarked_text]
)
def test_the_package_has_no(faults):
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path, tree in sources().items()
        for node in faults(tree)
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("faults", "wrong", "right"),
    [
        (built_messages, 'tr(f"Open {name}")', 'tr("Open {name}", name=name)'),
        (built_messages, 'tr("Open " + name)', "tr(model.title)"),
        (built_messages, 'tr("On" if on else "Off")', "tr(ON if on else OFF)"),
        (built_messages, "tr(title.lower())", "tr(TITLES[name])"),
        (built_messages, "tr_later(title)", 'tr_later("Title")'),
        (built_messages, 'trn("row", noun, n)', 'trn("row", "rows", n)'),
        (wrong_placeholders, 'tr_later("Open {}")', 'tr_later("Open {name}")'),
        (wrong_placeholders, 'tr("{a.name}", a=a)', 'tr("{a!r:>3}", a=a)'),
        (wrong_placeholders, 'tr("{a} {b}", a=1)', 'tr("{a} {b}", a=1, **more)'),
        (wrong_placeholders, 'tr("{a}", a=1, b=2)', "tr(message, a=1, b=2)"),
        (wrong_placeholders, 'trn("row", "{n} rows", n)', 'trn("row", "{count} rows", n)'),
        (translated_on_import, 'class A: title = tr("A")', 'title = lambda: tr("A")'),
        (translated_on_import, 'def f(a=tr("A")): pass', 'def f(): return tr("A")'),
        (unmarked_text, 'PlaygroundError("Too few.")', 'PlaygroundError(tr("Too few."))'),
        (unmarked_text, 'NeedsPoints(f"Add {n}.")', 'NeedsPoints(f"{cause} {cure}")'),
        (unmarked_text, 'Notice("hint", text, "Undo")', 'Notice("hint", text, tr("Undo"))'),
        (unmarked_text, 'Note(text=" ".join([a, "More."]))', 'Note(f"k = {k}")'),
    ],
)
def test_each_check_tells_wrong_from_right(faults, wrong, right):
    assert list(faults(ast.parse(wrong))) and not list(faults(ast.parse(right)))
