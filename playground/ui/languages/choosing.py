"""Which language the window speaks, and the menu for it."""

import os
from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTimer, QTranslator
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from playground.core.messages import LANGUAGES, LOCALE, language, language_of, tr, use_language
from playground.ui.state.settings import app_settings

_SYSTEM = "system"


def _remembered() -> str:
    choice = str(app_settings().value("language"))
    return choice if choice in LANGUAGES else _SYSTEM


def _code_of(choice: str) -> str:
    return language_of(*QLocale.system().uiLanguages()) if choice == _SYSTEM else choice


def speak(code: str) -> None:
    """For all text from now on, Qt's own too."""
    use_language(code)
    app = QCoreApplication.instance()
    assert app is not None
    for old in app.findChildren(QTranslator):
        app.removeTranslator(old)
        old.setParent(None)
    if code != "en":
        own = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for name, folder in ((f"qtbase_{code}", own), ("keys", LOCALE / code)):  # the last wins
            translator = QTranslator(app)
            translator.load(name, str(folder))
            app.installTranslator(translator)


def speak_at_launch() -> None:
    given = os.environ.get("PLAYGROUND_LANG")
    speak(language_of(given) if given else _code_of(_remembered()))


def _choose(choice: str) -> None:
    app_settings().setValue("language", choice)
    app_settings().sync()
    if (code := _code_of(choice)) != language():
        from playground.ui.languages.switching import switch_to  # it imports the window

        QTimer.singleShot(0, partial(switch_to, code))  # once the menu has closed


class LanguageMenu(QMenu):
    def __init__(self, window: QWidget) -> None:
        # The names are for someone who cannot read the rest.
        names = ", ".join(LANGUAGES.values())
        super().__init__(tr("Lan&guage ({names})", names=names), window)
        group = QActionGroup(self)
        for choice, name in {**LANGUAGES, _SYSTEM: tr("The system's language")}.items():
            action = group.addAction(self.addAction(name, partial(_choose, choice)))
            action.setCheckable(True)
            action.setData(choice)
        self.aboutToShow.connect(self._tick)

    def _tick(self) -> None:
        follows = _remembered() == _SYSTEM and _code_of(_SYSTEM) == language()
        for action in self.actions():
            action.setChecked(action.data() == (_SYSTEM if follows else language()))
