"""The package's exceptions. A bad argument is a TypeError or a ValueError instead."""


class Error(Exception):
    """The base of the others."""


class CompileError(Error):
    """The program refused the model or a flag. The message is the program's."""


class ModelError(Error):
    """A compiled model could not be loaded, or a call of it failed."""

    def __init__(self, message: str, status: "int | None" = None) -> None:
        super().__init__(message)
        self.status = status  # A graphcc_status, if the model returned one.
