"""Numbers that are typed with their unit, such as `138 mg`."""

import re
import unicodedata

import polars as pl

_QUANTITY = (
    r"^(?<number>[<>≤≥]?=?\s*[+\-−]?(?:\d[\d.,]*(?:[ '’]\d{3}[\d.,]*)*|[.,]\d+)"
    r"(?:[eE][+-]?\d+)?)(?<gap>\s*)"
    r"(?<unit>(?:[x×*]\s?10[\^*eE]?[\d⁰-⁹²³]+\s?|\b10(?:[\^*]\d+|[⁰-⁹²³]+)\s?)?"
    r"(?:/\s?)?[\p{L}°℃℉%‰㎀-㏟]"
    r"(?:[\p{L}°%²³^*·./\d]|\s?/\s?|\s(?:per|pro|par|por)\s|\s[Hh]g|\s[CF]$|\sm[2²]$)*)$"
)
_MEASURE = (
    r"[kdcmunpf]?(?:g|l|m|mol|eq|iu|u|s|pa|gy|v|hz|osm|kat)[23]?|mmhg|cmh2o|°[cf]?|%|‰|cc|bpm|kcal"
    r"|lb|oz|in|ft|unit|ie|sec|min|h|hr|hour|d|day|wk|week|mo|month|y|yr|year|岁|歳|天|个月|公斤|厘米"
)
_KNOWN = re.compile(rf"(?:{_MEASURE})(?:/.+)?|(?:[x×*]?10.*)?/.+")
# Up to this many different numbers may be the names of categories, as in `1 mild`.
_FEW = 5


def unit_key(unit: str) -> str:
    """Return a key that is equal for all spellings of a unit.

    >>> unit_key("µg / L") == unit_key("mcg/l"), unit_key("Years") == unit_key("year")
    (True, True)
    """
    key = re.sub(r"[\s^]", "", unicodedata.normalize("NFKC", unit).casefold()).removesuffix(".")
    key = key.replace("μ", "u").replace("mcg", "ug")
    return key.removesuffix("s") if len(key) > 2 else key


def is_unit(text: str) -> bool:
    """Whether a text is a well-known unit, and no remark.

    >>> is_unit("µmol/L"), is_unit("10^9/L"), is_unit("years"), is_unit("left"), is_unit("m/f")
    (True, True, True, False, False)
    """
    key = unit_key(text)
    return len(text) <= 20 and key not in ("m/f", "m/w", "y/n") and bool(_KNOWN.fullmatch(key))


def units_in(cells: pl.Series) -> list[str]:
    """The units of a column of measurements, commonest first. Categories and codes have none."""
    cells = cells.drop_nulls()
    if cells.str.contains(_QUANTITY).sum() <= len(cells) / 2:
        return []
    parts = cells.str.extract_groups(_QUANTITY).struct.unnest().drop_nulls()
    counts = parts["unit"].value_counts().sort("count", "unit", descending=[True, False])
    spellings: dict[str, str] = {}
    for unit in counts["unit"]:
        spellings.setdefault(unit_key(unit), unit)
    known = [key for key in spellings if _KNOWN.fullmatch(key)]
    if parts["number"].n_unique() <= max(_FEW, 2 * len(spellings)):
        # `<1 year`, `1 year` and `never` are categories.
        exact = len(parts) == len(cells) and not parts["number"].str.contains("[<>≤≥]").any()
        measured = exact and len(known) == len(spellings)
    else:
        # A letter straight after a number may mark a side or a sample, as in 12L and 12R.
        apart = (parts["gap"] != "").all() or not "".join(spellings).isascii()
        measured = len(known) == len(spellings) or any(len(key) > 1 for key in known)
        measured = measured or (apart and len(spellings) <= 3)
    return list(spellings.values()) if measured else []


def without_unit(cells: pl.Series, unit: str) -> pl.Series:
    """Strip `unit` from the cells. A cell with another unit keeps it, and so is not a number."""
    parts = cells.str.extract_groups(_QUANTITY).struct.unnest()
    spelt = parts["unit"].drop_nulls().unique()
    same = [spelling for spelling in spelt if unit_key(spelling) == unit_key(unit)]
    return (
        parts["number"]
        .zip_with(parts["unit"].is_in(same).fill_null(False), cells)
        .alias(cells.name)
    )
