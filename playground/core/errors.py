"""The errors that are meant for users. Any other exception is a fault of ours."""


class PlaygroundError(ValueError):
    """Something the user can mend. The message is one line that names the cause."""


class NeedsPoints(PlaygroundError):
    """The model has too little to learn from yet. Shown as a hint, not as a failure."""
