"""The one error that users see without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class RoughdxError(Exception):
    """A fault in settings, data or files that the user can mend. The message says how."""


@contextmanager
def explained() -> Iterator[None]:
    """Turn a user's error or an OSError into a message without a traceback, and exit code 1."""
    try:
        yield
    except RoughdxError as error:
        raise SystemExit(f"roughdx: {error}") from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        raise SystemExit(f"roughdx: {place}{error.strerror or error}") from None


def choices(typed: object, allowed: Iterable[str], limit: int = 30) -> str:
    """Say what would have been accepted, nearest first.

    >>> choices("bims", ["bins", "search"])
    "Did you mean 'bins'? Allowed: bins, search."
    """
    names = list(allowed)
    near = get_close_matches(str(typed), names, n=1)
    listed = ", ".join(names[:limit]) + (", …" if len(names) > limit else "")
    return (f"Did you mean {near[0]!r}? " if near else "") + f"Allowed: {listed or 'none'}."
