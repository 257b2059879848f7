"""The errors that are meant for users. Any other exception is a fault of ours."""

from playground.core.messages import tr


class PlaygroundError(ValueError):
    """Something the user can mend. The message is one line that names the cause."""


class NeedsPoints(PlaygroundError):
    """The model has too little to learn from yet. Shown as a hint, not as a failure."""


class TooManyPoints(PlaygroundError):
    """The model takes no more than `most` training points."""

    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        self.most = most


class NeverReturned(Exception):
    """A plug-in's call was given up. It is no PlaygroundError, after which a sweep would go on."""


def check_limit(count: int, limit: int, message: str, **values: object) -> None:
    """The message is marked with `tr_later`, and may quote {count} and {limit}."""
    if count > limit:
        raise PlaygroundError(tr(message, count=count, limit=limit, **values))
