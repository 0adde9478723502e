"""The one exception that callers need to catch. It lives here because every package may import this one."""


class StormChainError(Exception):
    """A problem that the user can put right. Its message is one line that says how."""
