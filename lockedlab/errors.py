"""The error for faults that the user can put right."""


class UserError(Exception):
    """Names a cause and its fix. The command line prints it without a traceback."""
