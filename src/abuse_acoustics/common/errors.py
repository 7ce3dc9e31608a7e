"""Errors that are shown to the user as they are, without a traceback."""


class InputError(Exception):
    """Something that the user gave is wrong; the message says what, and what to do."""


class UnusableAudio(InputError):
    """A recording cannot give features; the message says why."""
