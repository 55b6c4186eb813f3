"""How a command fails."""


class CommandError(Exception):
    """Ends the command with exit status 1 and this message, and no traceback."""
