"""Greys out the controls that a challenge has locked."""

from collections.abc import Iterable
from contextlib import suppress

from playground.core.params import Knob
from playground.ui.state.store import Store
from playground.ui.widgets.form import KnobForm


def show_locks(store: Store, form: KnobForm, knobs: Iterable[Knob], panel: str) -> None:
    for knob in knobs:
        # A built kernel's control shows its own settings, and is locked as a whole.
        with suppress(KeyError):
            if (control := form.control(knob.path)) is not None:
                control.setEnabled(store.allows_setting(knob.path, panel))
