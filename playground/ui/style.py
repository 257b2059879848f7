"""The widgets' palette and style sheet."""

from PySide6.QtGui import QColor, QPalette

from playground.files.resources import ASSETS
from playground.ui.theme import LIGHT, Theme


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.paper), QColor(theme.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.ink),
        ((role.Base, role.Button, role.HighlightedText, role.ToolTipBase), theme.paper),
        ((role.Highlight, role.Accent, role.Link), theme.accent),
        ((role.PlaceholderText,), theme.muted),
        ((role.AlternateBase,), theme.window),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, theme.tint(theme.muted, 0.55))
    return result


def style_sheet(theme: Theme, size: int) -> str:
    """`size` is the height of ordinary text, in pixels."""
    chosen, hover = theme.tint(theme.accent, 0.16).name(), theme.tint(theme.accent, 0.08).name()
    small, knob = round(size * 0.88), round(size * 0.55) * 2
    tick = (ASSETS / "tick.svg").as_posix()
    return f"""
    QWidget {{ font-size: {size}px; }}
    #card {{ background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 6px; }}
    #paper {{ background: {theme.paper}; }}
    #side {{ background: {theme.window}; }}
    #top, #panel {{ border-bottom: 1px solid {theme.line}; }}
    #strip, #pager {{ border-top: 1px solid {theme.line}; }}
    #top, #strip {{ background: {theme.paper}; }}
    #panel, #pager, #notice {{ background: transparent; }}  /* or Qt draws no border */
    QMenuBar {{ background: transparent; border: none; }}
    QMenuBar::item {{ background: transparent; padding: 4px 7px; border-radius: 4px; }}
    QMenuBar::item:selected {{ background: {chosen}; }}
    #notice {{ border-top: 1px solid {theme.grid}; }}
    #notice[kind=""] QLabel {{ color: {theme.muted}; }}
    #notice[kind="hint"] {{ background: {hover}; border-color: {theme.accent}; }}
    #notice[kind="warning"] {{ background: {theme.tint(theme.warning, 0.14).name()};
        border-color: {theme.warning}; }}
    #notice[kind="error"] {{ background: {theme.tint(theme.mistake, 0.12).name()};
        border-color: {theme.mistake}; }}
    #heading {{ color: {theme.muted}; font-weight: 600; font-size: {small}px; }}
    #title {{ font-weight: 600; font-size: {round(size * 1.2)}px; }}
    #caption {{ min-height: {round(2.5 * size)}px; max-height: {round(2.5 * size)}px; }}
    #prose {{ font-size: {round(size * 1.06)}px; background: transparent; }}
    #aside {{ background: {theme.paper}; border-left: 3px solid {theme.accent};
        padding: 5px 6px 5px 8px; }}
    #written {{ font-style: italic; border: 1px solid {theme.line}; border-radius: 5px;
        padding: 5px; }}
    #verdict {{ font-weight: 600; }}
    QLabel[state="met"] {{ color: {theme.validation}; }}
    #verdict[state="missed"] {{ color: {theme.mistake}; }}
    #side QLabel:disabled, #side QAbstractSpinBox:disabled {{ color: {theme.muted}; }}
    #side #wrapped[state] QLabel {{ color: {theme.ink}; }}
    #wrapped[state="passed"] {{ background: transparent; }}
    #wrapped[state="right"] {{ border-color: {theme.validation}; }}
    #wrapped[state="chosen-right"] {{ border-color: {theme.validation};
        background: {theme.tint(theme.validation, 0.16).name()}; }}
    #wrapped[state="wrong"] {{ border-color: {theme.mistake};
        background: {theme.tint(theme.mistake, 0.12).name()}; }}
    #panel[told="true"] {{ border: none; }}
    QPushButton#primary {{ background: {theme.accent}; color: {theme.paper}; }}
    QPushButton#primary:disabled {{ background: {theme.line}; color: {theme.muted}; }}
    QPushButton#primary:focus {{ border-color: {theme.ink}; }}
    #mistake {{ color: {theme.mistake}; }}
    #veil {{ background: #a6{theme.paper[1:]}; color: {theme.muted}; padding: 8px; }}
    #strong {{ font-weight: 600; }}
    #footnote {{ color: {theme.muted}; font-size: {small}px; min-height: {round(2.5 * small)}px;
        max-height: {round(2.5 * small)}px; }}
    #help {{ color: {theme.muted}; font-size: {small}px; }}
    #divider {{ border: none; background: {theme.line}; margin: 5px 7px; min-width: 1px;
        max-width: 1px; }}
    QScrollArea, #bare {{ border: none; background: transparent; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 3px; }}
    QToolButton:hover {{ background: {hover}; border-color: {theme.line}; }}
    QToolButton:focus {{ border: 1px dashed {theme.accent}; }}
    QToolButton:checked {{ background: {chosen}; border-color: {theme.accent}; }}
    QToolButton::menu-indicator {{ image: none; }}
    QToolButton#framed {{ border-color: {theme.line}; padding: 2px 1px; }}
    QToolButton#tight {{ padding: 0; }}
    QToolButton#disclosure {{ background: transparent; border: none; padding: 4px 0;
        font-weight: 600; }}
    QToolButton#disclosure:hover, QToolButton#disclosure:focus {{ color: {theme.accent}; }}
    QToolButton#task {{ padding: 4px 6px; }}
    QToolButton#task:disabled {{ color: {theme.tint(theme.muted, 0.55).name()}; }}
    QToolButton#task:checked {{ background: {theme.accent}; color: {theme.paper}; }}
    QPushButton {{ background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 5px;
        padding: 3px 9px; }}
    QPushButton:hover, QPushButton:focus, QPushButton:default {{ border-color: {theme.accent}; }}
    QPushButton#wrapped {{ padding: 0; }}
    QPushButton#corner {{ padding: 0 5px; font-size: {small}px; }}
    QPushButton:pressed, QPushButton:checked {{ background: {chosen}; }}
    QListWidget::item, QTreeWidget::item {{ padding: 2px; }}
    QCheckBox::indicator, QTreeWidget::indicator {{ width: {size}px; height: {size}px;
        border-radius: 3px; border: 1px solid {theme.muted}; background: {theme.paper}; }}
    QCheckBox::indicator:checked, QTreeWidget::indicator:checked {{ background: {LIGHT.accent};
        border-color: {LIGHT.accent}; image: url("{tick}"); }}
    QCheckBox::indicator:focus {{ border-color: {theme.ink}; }}
    QCheckBox::indicator:disabled {{ border-color: {theme.line}; }}
    QSlider {{ min-height: {knob + 4}px; }}
    QSlider::groove:horizontal {{ height: 4px; background: {theme.line}; border-radius: 2px; }}
    QSlider::sub-page:horizontal {{ background: {theme.accent}; border-radius: 2px; }}
    QSlider::handle:horizontal {{ background: {theme.accent}; width: {knob}px;
        margin: -{knob // 2 - 2}px 0; border-radius: {knob // 2}px; }}
    QSlider::handle:horizontal:focus {{ background: {theme.ink}; }}
    QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled {{
        background: {theme.line}; }}
    QProgressBar {{ border: none; background: {theme.line}; border-radius: 2px; max-height: 4px; }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: 2px; }}
    QScrollBar {{ background: transparent; border: none; width: 9px; height: 9px; margin: 0; }}
    QScrollBar::handle {{ background: {theme.tint(theme.muted, 0.45).name()}; border-radius: 3px;
        margin: 1px; min-width: 7px; min-height: 7px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    QSplitter::handle {{ background: {theme.line}; }}
    QComboBox:disabled {{ color: {theme.ink}; }}
    QComboBox {{ combobox-popup: 0; }}
    """
