"""The options that say how to read a table, for every command that reads one."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

_LISTS = {
    "missing": ("MARK", "more marks for a missing value, such as -999"),
    "ignore": ("COL", "columns to set aside"),
    "categorical": ("COL", "columns to use as categories"),
    "numeric": ("COL", "columns to use as numbers"),
}
_KEYS = ("sheet", "encoding", "delimiter", "decimal", "header", *_LISTS)


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(
        "reading the table", "Needed only where a message asks for one, or to overrule a guess."
    ).add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet, by name or number")
    add("--encoding", metavar="NAME", help="such as utf-8, gbk or cp1251")
    add("--delimiter", metavar="CHAR", help="one character, or tab, or space")
    add("--decimal", metavar="CHAR", choices=[".", ","], help="the decimal mark: . or ,")
    add("--header", metavar="ROW", type=_header, help="the header's row number, or true or false")
    for key, (what, about) in _LISTS.items():
        add(f"--{key}", metavar=what, nargs="+", action="extend", help=about)


def reading_settings(options: Namespace) -> dict[str, Any]:
    """The options that were given, under their keys in a study's `data`."""
    return {key: value for key in _KEYS if (value := getattr(options, key)) is not None}


def _header(text: str) -> bool | int:
    words = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    if text.lower() in words:
        return words[text.lower()]
    if not text.isdecimal():
        raise ArgumentTypeError("should be a row number, or true, or false")
    return int(text)
