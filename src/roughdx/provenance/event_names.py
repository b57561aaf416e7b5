"""Classes and events as a sentence names them, such as "death by 5 years"."""

import re

# A label such as "yes" or "1" says nothing without its column.
_VAGUE = re.compile(
    r"(?i)[\d.+-]+|[ynxtf]|yes|no|true|false|present|absent|(pos|neg)(itive|ative)?"
)


def with_column(name: str, column: str) -> str:
    """Add the outcome's column to a class's name, if that is too vague to stand alone.

    >>> with_column("1", "status"), with_column("relapse", "status")
    ('status (1)', 'relapse')
    """
    return f"{column} ({name})" if column and _VAGUE.fullmatch(name) else name


def quoted_class(name: str) -> str:
    """Put a class's name in quotes if it could be read as a count or as part of the sentence.

    >>> quoted_class("1"), quoted_class("2 vessels"), quoted_class("no"), quoted_class("ill")
    ('“1”', '“2 vessels”', '“no”', 'ill')
    """
    return f"“{name}”" if _VAGUE.fullmatch(name) or re.match(r"\W*\d", name) else name


def ending_name(status: str, column: str, is_event: bool = True) -> str:
    """Name the event, or a competing one, whose status may be a bare code.

    >>> ending_name("1", "status"), ending_name("2", "status", False), ending_name("death", "end")
    ('the event (status = 1)', 'status = 2', 'death')
    """
    if not _VAGUE.fullmatch(status):
        return status
    coded = f"{column or 'status'} = {status}"
    return f"the event ({coded})" if is_event else coded


def event_by(event: str, column: str, period: str) -> str:
    """What follows "the risk of".

    >>> event_by("death", "status", "5 years")
    'death by 5 years'
    """
    return f"{ending_name(event, column)} by {period}"
