"""The options that say how to read a table, for every command that reads one."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

_LISTS = {
    "missing": ("MARK", "more marks for a missing value, such as n.d., or sodium=0 for one column"),
    "ignore": ("COL", "columns to set aside"),
    "categorical": ("COL", "columns to use as categories"),
    "numeric": ("COL", "columns to use as numbers"),
    "keep": ("COL", "columns to use although they look like a leak, an id or codes for no value"),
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
    settings = {key: value for key in _KEYS if (value := getattr(options, key)) is not None}
    return settings | ({"missing": _marks(settings["missing"])} if "missing" in settings else {})


def add_study_options(parser: ArgumentParser, label_required: bool) -> None:
    parser.add_argument("--label", metavar="COL", required=label_required, help="the diagnosis")
    parser.add_argument("--positive", metavar="VALUE", help="of two classes, the disease")
    parser.add_argument(
        "--classes",
        metavar="LABEL=NAME",
        nargs="+",
        action="extend",
        type=_class_name,
        help="a name for every label; labels with one name are merged",
    )
    add = parser.add_argument_group(
        "follow-up",
        "For the risk of an event by a horizon: --label is the status, and --positive the event.",
    ).add_argument
    add(
        "--time",
        metavar="COL",
        nargs="+",
        help="follow-up's length, or its first and last date",
    )
    add(
        "--horizon",
        metavar="TIME",
        type=_horizon,
        help="in the time's unit; with dates, such as '5 years'",
    )
    add(
        "--competing",
        metavar="VALUE",
        nargs="+",
        action="extend",
        help="statuses that rule the event out",
    )
    ids = parser.add_mutually_exclusive_group()
    ids.add_argument("--id", metavar="COL", help="rows with one id stay in one fold")
    ids.add_argument(
        "--no-id", dest="id", action="store_const", const=False, help="each row is another patient"
    )
    parser.add_argument(
        "--id-pattern", metavar="REGEX", help="the patient's part of an id, such as '^(.+)_'"
    )
    parser.add_argument(
        "--dictionary", metavar="FILE", help="labels, units, levels and ranges: ours, or REDCap's"
    )
    add_reading_options(parser)


def study_settings(options: Namespace) -> dict[str, Any]:
    keys = (
        "label",
        "positive",
        "classes",
        "time",
        "horizon",
        "competing",
        "id",
        "id_pattern",
        "dictionary",
    )
    named = {key: getattr(options, key) for key in keys}
    settings = {key: value for key, value in named.items() if value is not None}
    if options.classes:
        settings["classes"] = dict(options.classes)
    if len(options.time or ()) == 1:
        settings["time"] = options.time[0]
    return settings | reading_settings(options)


def _class_name(text: str) -> tuple[str, str]:
    label, _, name = text.rpartition("=")
    if not (label and name):
        raise ArgumentTypeError("should be a label and its name, as in lost=alive")
    return label, name


def _horizon(text: str) -> float | str:
    """A plain number goes into params.yaml as a number."""
    if re.fullmatch(r"[0-9]*\.[0-9]+", text):
        return float(text)
    return int(text) if text.isdecimal() else text


def _marks(typed: list[str]) -> list[str] | dict[str, list[str]]:
    """Parse `--missing` into a list of marks, or into a mapping if any names its column.

    >>> _marks(["-9", "<=0"]), _marks(["-9", "sodium=0"])
    (['-9', '<=0'], {'*': ['-9'], 'sodium': ['0']})
    """
    marks: dict[str, list[str]] = {}
    for text in typed:
        match = re.fullmatch(r"(.*?[^<>!=])=(.+)", text)
        column, mark = match.groups() if match else ("*", text)
        marks.setdefault(column, []).append(mark)
    return marks["*"] if list(marks) == ["*"] else marks


def _header(text: str) -> bool | int:
    words = {"true": True, "yes": True, "false": False, "no": False, "none": False}
    if text.lower() in words:
        return words[text.lower()]
    if not text.isdecimal():
        raise ArgumentTypeError("should be a row number, or true, or false")
    return int(text)
