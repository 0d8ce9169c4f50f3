"""Failures that are expected, each with what to do next. Anything else that is raised is a bug."""


class HippoError(Exception):
    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{message} {remedy}".strip())
        self.message, self.remedy = message, remedy


class Refused(HippoError):
    """The write path declined a text."""


class Busy(HippoError):
    """Another process holds the store for longer than this one may wait."""
