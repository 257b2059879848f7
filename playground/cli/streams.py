"""Makes printing safe with no console, and on one that lacks some characters."""

import codecs
import io
import os
import sys
import unicodedata

_PLAIN = {
    **dict.fromkeys("“”«»", '"'),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×·", "*"),
    **dict.fromkeys("▸›", ">"),
    **{"→": "->", "≤": "<=", "≥": ">=", "≈": "~", "±": "+-", "∞": "inf", "‖": "||", "√": "sqrt"},
}


def _plain(character: str) -> str:
    """A lost minus sign would leave a wrong number."""
    if character in _PLAIN:
        return _PLAIN[character]
    name = unicodedata.name(character, "")
    if name.startswith("GREEK") and " LETTER " in name:
        letter = name.split(" LETTER ")[1].split()[0].replace("LAMDA", "LAMBDA")
        return letter.lower() if "SMALL" in name else letter.title()
    parts = unicodedata.normalize("NFKD", character)
    bare = "".join(_PLAIN.get(part, part) for part in parts if not unicodedata.combining(part))
    return ("^" if name.startswith("SUPERSCRIPT") else "") + bare if bare.isascii() else "?"


def _spell(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_plain, error.object[error.start : error.end])), error.end


codecs.register_error("spell", _spell)


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # under pythonw, and in a packaged app
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="spell")


def as_printed(text: str) -> str:
    """For lining up columns: spelling a character out makes a text longer."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "spell").decode(encoding)
