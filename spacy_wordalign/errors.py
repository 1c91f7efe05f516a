"""What is raised, or warned of, when the mistake is in the input and not in the program."""


class InputError(ValueError):
    """A file or an option cannot be used. The message names the place and the cause."""


class InputWarning(UserWarning):
    """The input was read, but may not mean what its owner thinks."""
