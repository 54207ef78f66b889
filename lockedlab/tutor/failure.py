"""How a check fails: with a message, and no traceback."""


class Mistake(BaseException):
    """Carries the evidence and the likely cause up to the `check` that knows the rule.

    It is no `Exception`, so that it passes through the `try` of any code in between.
    """

    def __init__(self, evidence: str, cause: str) -> None:
        super().__init__(cause)
        self.evidence = evidence
        self.cause = cause


class NotYet(AssertionError):
    """A failed check. Its paragraphs are the rule, the evidence and the likely cause."""

    def _render_traceback_(self) -> list[str]:
        """What IPython shows in place of a traceback."""
        rule, *rest = str(self).split("\n")
        return [f"\x1b[1m{rule}\x1b[0m", *rest]
