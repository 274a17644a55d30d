"""Mistakes that a user can mend, as opposed to faults of ours."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

Code = Literal[
    "invalid",  # a value or a file is not valid
    "unauthorized",  # the key or code is missing or wrong
    "not_found",
    "wrong_method",  # the route exists, but not for this HTTP method
    "locked",  # a flag or a config file has set the value
    "not_now",  # it cannot be done in the wall's present state
    "too_large",
    "busy",  # there have been too many requests like it
    "unavailable",  # something that it needs does not answer
    "not_stored",  # the disk has refused it
]


class Mistake(Exception):
    """Something is refused. This is the one kind of error that is meant for users.

    `reason` is a sentence for people, which says how to mend it, and `code` is for programs.
    `field` is the dotted name of the key at fault, and `path` is the file that holds it. If the
    reason mentions flags or a file's syntax, also give `on_page`, for the owner's pages.
    """

    def __init__(
        self,
        reason: str,
        *,
        field: str = "",
        code: Code = "invalid",
        path: Path | None = None,
        on_page: str = "",
    ) -> None:
        super().__init__(": ".join(str(part) for part in (path, field, reason) if part))
        self.reason = reason
        self.field = field
        self.code = code
        self.on_page = in_quotes(on_page or reason)


def in_quotes(text: str) -> str:
    """Replace `backticks`, which suit a terminal, with quotation marks, which suit a page."""
    return re.sub(r"`([^`]*)`", "\u201c\\1\u201d", text)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the likeliest of `choices` in place of `word`, or else them all."""
    known = sorted(choices)
    if close := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean `{close[0]}`?"
    return f"Choose from: {', '.join(known)}." if known else "There are none."
