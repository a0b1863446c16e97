"""Errors that are the user's to put right."""


class UserError(Exception):
    """Its message is printed as it stands, without a traceback."""
