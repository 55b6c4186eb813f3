"""How the private servers fail."""


class DevError(Exception):
    """A program could not be installed or started. The message names the cause."""
