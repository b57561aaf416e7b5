"""Keep users' text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def as_text(cell: str) -> str:
    """
    >>> as_text("=1+1"), as_text("-1"), as_text("benign")
    ("'=1+1", '-1', 'benign')
    """
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
