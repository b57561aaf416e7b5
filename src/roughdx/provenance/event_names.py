"""The words for what a study with follow-up predicts, such as "death by 5 years"."""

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


def event_by(event: str, column: str, period: str) -> str:
    """What follows "the risk of".

    >>> event_by("death", "status", "5 years")
    'death by 5 years'
    """
    return f"{with_column(event, column)} by {period}"
